// Synthesised one-shot sounds.

import type { Effect, Shot } from "../wire";
import type { SynthNote } from "./mixer";

function notes(
  shape: SynthNote["shape"],
  gap: number,
  seconds: number,
  gain: number,
  ...pitches: number[]
): SynthNote[] {
  return pitches.map((hz, index) => ({ shape, hz: [hz, hz], seconds, gain, delay: index * gap }));
}

function vary(value: number): number {
  return value * (0.8 + 0.4 * Math.random());
}

export const COUNT = notes("square", 0, 0.45, 0.2, 440);
export const GO = notes("square", 0, 1.1, 0.16, 880, 1320);
export const TAKEDOWN = notes("square", 0.08, 0.4, 0.14, 523, 784, 1047);
export const VICTORY = notes("square", 0.14, 0.9, 0.15, 523, 659, 784, 1047, 1319);
export const DEFEAT = notes("triangle", 0.22, 1, 0.35, 392, 330, 262);

export function crackle(): SynthNote {
  return { shape: "highpass", hz: [vary(2200), 1500], seconds: vary(0.06), gain: vary(0.25) };
}

/** A crack and a thump, then the air going out. */
export function burst(): SynthNote[] {
  return [
    { shape: "bandpass", hz: [vary(1900), 500], seconds: 0.16, gain: 1.7 },
    { shape: "sine", hz: [vary(190), 45], seconds: 0.22, gain: 1 },
    { shape: "highpass", hz: [5500, 2200], seconds: 1.5, gain: 0.35, delay: 0.05 },
  ];
}

/** A splash, then the pieces landing. */
export function shatter(): SynthNote[] {
  const pieces = [0.03, 0.08, 0.15, 0.23, 0.34].map((delay): SynthNote => {
    const hz = vary(4600);
    return { shape: "sine", hz: [hz, hz], seconds: vary(0.2), gain: vary(0.12), delay: vary(delay) };
  });
  return [{ shape: "highpass", hz: [4200, 7500], seconds: 0.7, gain: 0.55 }, ...pieces];
}

export function footstep(): SynthNote[] {
  return [
    { shape: "bandpass", hz: [vary(1300), 500], seconds: 0.09, gain: vary(0.3) },
    { shape: "sine", hz: [vary(120), 60], seconds: 0.08, gain: 0.18 },
  ];
}

export function swimStroke(): SynthNote[] {
  return [{ shape: "bandpass", hz: [vary(700), 1800], seconds: 0.5, gain: 0.3 }];
}

/** A landing or a fall. */
export function thud(): SynthNote[] {
  return [...footstep(), { shape: "sine", hz: [vary(110), 40], seconds: 0.2, gain: 0.5 }];
}

export function doorLatch(): SynthNote[] {
  return [0, 0.06].map((delay) => ({
    shape: "bandpass",
    hz: [vary(2400), 900],
    seconds: 0.06,
    gain: 0.6,
    delay,
  }));
}

export function doorSlam(): SynthNote[] {
  return [
    { shape: "sine", hz: [vary(140), 45], seconds: 0.22, gain: 0.9 },
    { shape: "lowpass", hz: [1600, 200], seconds: 0.16, gain: 0.9 },
  ];
}

export const WARP: SynthNote[] = [
  { shape: "sawtooth", hz: [50, 620], seconds: 1.3, gain: 0.2 },
  { shape: "bandpass", hz: [200, 4200], seconds: 1.6, gain: 0.7 },
];

export function soundOfShot({ kind }: Shot): SynthNote[] {
  if (kind === "torpedo") return [...thud(), { shape: "bandpass", hz: [300, 1900], seconds: 0.9, gain: 0.9 }];
  return [
    { shape: "sawtooth", hz: [vary(kind === "beam" ? 2300 : 1400), 140], seconds: 0.22, gain: 0.16 },
    { shape: "sine", hz: [vary(260), 60], seconds: 0.14, gain: 0.35 },
  ];
}

export function soundOf({ kind, strength = 1, material }: Effect): SynthNote[] {
  switch (kind) {
    case "impact":
      return crash(strength, material === "wood");
    case "explosion":
      return [
        { shape: "sine", hz: [110, 24], seconds: 1.8, gain: 1.6 },
        { shape: "lowpass", hz: [3200, 70], seconds: 2.8, gain: 1.8 },
        ...[0.35, 0.55, 0.8].map((delay) => ({ ...crackle(), delay: vary(delay) })),
      ];
    case "shield":
      return [
        { shape: "triangle", hz: [vary(620), 170], seconds: 0.4, gain: 0.5 },
        { shape: "bandpass", hz: [vary(3600), 900], seconds: 0.3, gain: 0.4 },
      ];
    case "pickup":
      return [{ shape: "triangle", hz: [420, 900 + 900 * strength], seconds: 0.45, gain: 0.3 }];
    case "repair":
      return notes("triangle", 0.07, 0.35, 0.25, 523, 659, 784);
    case "respawn":
      return [{ shape: "bandpass", hz: [300, 3200], seconds: 0.9, gain: 0.5 }];
    default:
      return [];
  }
}

/** A thud and a crunch, then ringing metal, and glass if it was hard. */
function crash(strength: number, wooden: boolean): SynthNote[] {
  const gain = 0.25 + 1.1 * strength;
  const sound: SynthNote[] = [
    { shape: "sine", hz: [vary(wooden ? 220 : 130), 38], seconds: 0.3 + 0.4 * strength, gain },
    { shape: "bandpass", hz: [vary(900 + 1600 * strength), 280], seconds: 0.25 + 0.8 * strength, gain },
  ];
  for (const hz of wooden ? [] : [310, 740, 1180].map(vary)) {
    sound.push({
      shape: "square",
      hz: [hz, hz * 0.85],
      seconds: vary(0.2 + 0.4 * strength),
      gain: gain * 0.06,
    });
  }
  if (strength > 0.45)
    sound.push({ shape: "highpass", hz: [5200, 7000], seconds: 1, gain: gain * 0.25, delay: 0.04 });
  return sound;
}
