// Reads every connected gamepad as one.

/** Starts the name of an input on a pad whose layout the browser does not know. */
export const RAW = "raw-";

const STICK_DEAD_ZONE = 0.15;
const TRIGGER_DEAD_ZONE = 0.04;
/** On any layout, the first two axes are the main stick or the wheel. */
const MAIN_AXES = 2;
/** An axis that is first seen past this is a trigger or a pedal, which rests at one end of its travel. */
const END_OF_TRAVEL = 0.9;

/** For each pad with an unknown layout, where its axes rest: -1, 0 or 1. */
const restPositions = new Map<string, number[]>();

function connected(): Gamepad[] {
  // A page that is not served from this machine or over HTTPS may have no gamepad API.
  return [...(navigator.getGamepads?.() ?? [])].filter((pad): pad is Gamepad => Boolean(pad?.connected));
}

/** Its indices do not match the standard mapping, so its inputs get separate names. */
function isUnmapped(pad: Gamepad): boolean {
  return pad.mapping === "";
}

export function hasUnmappedGamepad(): boolean {
  return connected().some(isUnmapped);
}

/** From -1 to 1, with 0 at rest. */
function rawAxes(pad: Gamepad): number[] {
  // A hat switch that is let go reports a value outside the range of an axis.
  const values = pad.axes.map((value) => (Math.abs(value) > 1.01 ? 0 : value));
  const key = `${pad.index} ${pad.id}`;
  const rest =
    restPositions.get(key) ??
    values.map((value, index) =>
      index >= MAIN_AXES && Math.abs(value) > END_OF_TRAVEL ? Math.sign(value) : 0,
    );
  restPositions.set(key, rest);
  return values.map((value, index) => (rest[index] ? (value - rest[index]) / 2 : value));
}

/** How far each input that is in use is pushed, from 0 to 1. */
export function readGamepads(): Map<string, number> {
  const pushed = new Map<string, number>();
  function note(input: string, raw: number, deadZone: number): void {
    const amount = Math.min(1, (raw - deadZone) / (1 - deadZone));
    if (amount > (pushed.get(input) ?? 0)) pushed.set(input, amount);
  }
  for (const pad of connected()) {
    const prefix = isUnmapped(pad) ? RAW : "";
    for (const [index, { value }] of pad.buttons.entries())
      note(`${prefix}button${index}`, value, TRIGGER_DEAD_ZONE);
    for (const [index, tilt] of (prefix ? rawAxes(pad) : pad.axes).entries()) {
      const axis = `${index < MAIN_AXES ? "" : prefix}axis${index}`;
      note(axis + (tilt < 0 ? "-" : "+"), Math.abs(tilt), STICK_DEAD_ZONE);
    }
  }
  return pushed;
}
