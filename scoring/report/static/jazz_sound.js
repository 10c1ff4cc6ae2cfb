// Plays chords of a task with Web Audio. A phrase is a list of [chord, notes], where a chord comes from
// scoring/report/jazz_viewer.py and a note is [onset, length, MIDI pitch], in beats from the chord's start.
const MiddlehamSound = (() => {
  "use strict";

  const BEAT = 60 / 132;
  // A vamp may hold one chord for minutes.
  const MOST_BEATS = 16;
  const [BASS, PIANO, MIDDLE_C] = [36, 48, 60];
  let context = null;
  let playing = null;

  // Off-beat eighths come late.
  function swung(beats) {
    const part = beats % 1;
    return beats - part + (part < 0.5 ? part * 1.2 : 0.6 + (part - 0.5) * 0.8);
  }

  function tone(out, wave, pitch, start, seconds, loudness) {
    const frequency = Math.min(440 * 2 ** ((pitch - 69) / 12), context.sampleRate / 2);
    const oscillator = new OscillatorNode(context, { type: wave, frequency });
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setTargetAtTime(loudness, start, 0.006);
    envelope.gain.setTargetAtTime(loudness * 0.6, start + 0.03, 0.15);
    envelope.gain.setTargetAtTime(0, start + Math.max(0.04, seconds - 0.03), 0.015);
    oscillator.connect(envelope).connect(out);
    oscillator.start(start);
    oscillator.stop(start + seconds + 0.15);
  }

  // A set has no order or rhythm, so it is played upwards from the root, in eighths where they fit.
  function run(chord, pitches) {
    const step = Math.min(0.5, Math.max(chord.beats, 1) / pitches.length);
    return pitches.map((pitch, index) => [index * step, step, MIDDLE_C + chord.root + ((pitch - chord.root + 12) % 12)]);
  }

  function stop() {
    if (!playing) return;
    const { out, timers, follow } = playing;
    playing = null;
    out.gain.setTargetAtTime(0, context.currentTime, 0.01);
    setTimeout(() => out.disconnect(), 100);
    timers.forEach(clearTimeout);
    follow(null);
  }

  // `follow` is given each chord as it starts, and null at the end.
  function play(phrase, follow) {
    stop();
    // Browsers allow sound only after a click or a key, so the context can't be made earlier.
    context ??= new AudioContext();
    context.resume();
    const out = new GainNode(context);
    out.connect(context.destination);
    const begin = context.currentTime + 0.08;
    const timers = [];
    let elapsed = 0;
    for (const [chord, notes] of phrase) {
      const beats = Math.min(Math.max(chord.beats, 1), MOST_BEATS);
      const start = begin + elapsed;
      tone(out, "sine", BASS + chord.root, start, beats * BEAT, 0.2);
      for (const step of chord.tones) tone(out, "sine", PIANO + ((chord.root + step) % 12), start, beats * BEAT, 0.06);
      for (const [onset, length, pitch] of notes.filter(([onset]) => onset < beats)) {
        const [from, to] = [onset, Math.min(onset + length, beats)].map(swung);
        tone(out, "triangle", pitch, start + from * BEAT, (to - from) * BEAT, 0.3);
      }
      timers.push(setTimeout(follow, 1000 * elapsed + 80, chord));
      elapsed += beats * BEAT;
    }
    timers.push(setTimeout(stop, 1000 * elapsed + 250));
    playing = { out, timers, follow };
  }

  return { play, run, stop };
})();
