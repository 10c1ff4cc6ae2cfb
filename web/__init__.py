"""The pages that Django serves: playing, leaderboards, live episodes and replays."""
