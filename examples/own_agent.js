// An agent in another language: middleham bench --agent "exec:node own_agent.js" --seeds 1 --repeats 1
const lines = require("readline").createInterface({ input: process.stdin });

lines.on("line", (json) => {
  const { state, done, outcome } = JSON.parse(json);
  if (done) return console.error(`The episode was ${outcome}.`);
  const { rules, room, turns } = state.episode;
  const line = rules === "jazz" ? "play C E G" : `go ${room.exits[turns % room.exits.length]}`;
  console.log(JSON.stringify({ line }));
});
