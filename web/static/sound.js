// Plays notes and phrases with Web Audio's own oscillators, so no sample is ever fetched.
// A phrase's `sounds` come from jazz/staff.py: for each instrument, notes as [onset, end, MIDI pitch].
const INSTRUMENTS = {
  line: { wave: "sawtooth", brightness: 4, loudness: 0.2, fading: 0.9 },
  piano: { wave: "triangle", brightness: 4, loudness: 0.07, fading: 0.5 },
  // A phone's speaker has only the overtones of a bass.
  bass: { wave: "sawtooth", brightness: 4, loudness: 0.16, fading: 0.25 },
};
let context;
let playing;

// Browsers allow sound only after a click or a key, so the context can't be made earlier.
function output() {
  context ??= new AudioContext();
  context.resume();
  const out = new GainNode(context);
  out.connect(context.destination);
  return out;
}

function tone(out, { wave, brightness, loudness, fading }, pitch, start, stop) {
  const frequency = 440 * 2 ** ((pitch - 69) / 12);
  const oscillator = new OscillatorNode(context, { type: wave, frequency });
  const filter = new BiquadFilterNode(context, { frequency: Math.min(brightness * frequency, 6000) });
  const envelope = new GainNode(context, { gain: 0 });
  const release = start + Math.max(0.6 * (stop - start), stop - start - 0.035);
  envelope.gain.setTargetAtTime(loudness, start, 0.005);
  envelope.gain.setTargetAtTime(0.4 * loudness, Math.min(start + 0.02, release), fading);
  envelope.gain.setTargetAtTime(0, release, 0.012);
  oscillator.connect(filter).connect(envelope).connect(out);
  oscillator.start(start);
  oscillator.stop(stop + 0.1);
}

export function soundNote(pitch) {
  const out = output();
  tone(out, INSTRUMENTS.line, pitch, context.currentTime, context.currentTime + 0.4);
}

// Delays the off-beat eighths, and less so the faster the tempo. Beats of sixteenths or triplets stay even.
function swing(line, tempo) {
  const late = Math.max(0.55, Math.min(2 / 3, 0.76 - tempo / 1400));
  const even = new Set(line.flatMap((note) => note.slice(0, 2)).filter((time) => time % 0.5).map(Math.floor));
  return (time) => (time % 1 === 0.5 && !even.has(time - 0.5) ? time - 0.5 + late : time);
}

export function stopPlaying() {
  if (!playing) return;
  const { out, timers, ended } = playing;
  playing = null;
  out.gain.setTargetAtTime(0, context.currentTime, 0.01);
  setTimeout(() => out.disconnect(), 100);
  timers.forEach(clearTimeout);
  ended();
}

// Plays phrases one after another. `follow` gets a phrase's index and the index of each figure as it comes.
export function playPhrases(phrases, { tempo, swung, follow, ended }) {
  stopPlaying();
  const out = output();
  const [now, timers] = [context.currentTime, []];
  let start = now + 0.1;
  phrases.forEach(({ sounds, bars, beats }, index) => {
    const warp = swung ? swing(sounds.line, tempo) : (time) => time;
    const when = (time) => start + (warp(time) * 60) / tempo;
    for (const [name, notes] of Object.entries(sounds)) {
      for (const [onset, end, pitch] of notes) tone(out, INSTRUMENTS[name], pitch, when(onset), when(end));
    }
    const onsets = bars.flatMap((bar) => bar.onsets);
    timers.push(...onsets.map((onset, figure) => setTimeout(follow, 1000 * (when(onset) - now), index, figure)));
    start = when(beats);
  });
  timers.push(setTimeout(stopPlaying, 1000 * (start - now) + 100));
  playing = { out, timers, ended };
}
