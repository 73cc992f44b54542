// Key and gamepad bindings: defaults, the player's overrides, and display names.

import DEFAULTS from "../../../src/crumple/frontends/bindings.json";
import { humanize, isObject } from "../format";
import { readStored, watchStorage, writeStored } from "../storage";
import type { ActionInfo } from "../wire";
import { RAW } from "./gamepad";

/** Two keys by `KeyboardEvent.code`, then a gamepad input such as "button7" or "axis0-". "" for none. */
export type Binding = [string, string, string];
export const PAD_SLOT = 2;

/** One direction of one of the world's actions, such as "vehicle.steer-", or one of the page's commands. */
export interface Control {
  id: string;
  label: string;
}

/** The input context. One input may be bound to a different control in each. */
export type Role = "drive" | "pilot" | "walk" | "watch";
export type Command = keyof typeof DEFAULTS.commands;

interface DefaultBinding {
  label: string;
  keys: string[];
  pad?: string;
  mouse?: string;
  roles: string[];
}

/** In a ship, a control with this prefix stands in for the one that is named after it. */
const SHIP = "ship:";
const SHIPS_ONLY = ["vehicle.fire", "vehicle.torpedo", "vehicle.warp"];
/** The camera sets this action; it has no key. */
const HEADING = "character.heading";
const KNOWN: Record<string, DefaultBinding | undefined> = { ...DEFAULTS.controls, ...DEFAULTS.commands };
const KNOWN_IDS = Object.keys(KNOWN);
export const COMMAND_IDS = Object.keys(DEFAULTS.commands) as Command[];

function rolesOf(control: string): Role[] {
  const known = KNOWN[control];
  if (known) return known.roles as Role[];
  if (control.startsWith("character.")) return ["walk"];
  return control.startsWith("vehicle.") ? ["drive", "watch"] : ["drive", "pilot", "walk", "watch"];
}

export function labelOf(control: string): string | undefined {
  return KNOWN[control]?.label;
}

/** "left", "right" or none. */
export function mouseButtonOf(control: string): string | undefined {
  return KNOWN[control]?.mouse;
}

function knownControl(id: string): Control {
  return { id, label: labelOf(id) ?? id };
}

/** The controls for a world's actions, the familiar ones first. */
export function controlsOf(actions: readonly ActionInfo[]): Control[] {
  const keyed = actions.filter(({ name }) => name !== HEADING);
  const controls = keyed
    .filter(({ name }) => !SHIPS_ONLY.includes(name))
    .flatMap(({ name, kind, description }) =>
      (kind === "axis" ? ["+", "-"] : ["+"]).map((sign) => ({
        id: name + sign,
        label: labelOf(name + sign) ?? (kind === "axis" ? `${description} (${sign})` : description || name),
      })),
    );
  if (keyed.length < actions.length)
    controls.push(...KNOWN_IDS.filter((id) => id.startsWith("look.")).map(knownControl));
  const names = actions.map(({ name }) => name);
  if (names.some((name) => SHIPS_ONLY.includes(name))) {
    const offered = (id: string) => id.startsWith(SHIP) && names.includes(id.slice(SHIP.length, -1));
    controls.push(...KNOWN_IDS.filter(offered).map(knownControl));
  }
  const rank = ({ id }: Control) => (id in KNOWN ? KNOWN_IDS.indexOf(id) : KNOWN_IDS.length);
  return controls.sort((a, b) => rank(a) - rank(b));
}

export function commandControls(): Control[] {
  return COMMAND_IDS.map(knownControl);
}

export class Bindings {
  /** Counts changes, for whatever shows the bindings. */
  revision = 0;
  role: Role = "drive";
  inShip = false;
  private overrides = new Map<string, Binding>();

  /** What storage held when it was last read or written, as JSON. */
  private stored = "";
  private beforeLastChange = new Map<string, Binding>();
  private readonly listeners: (() => void)[] = [];

  constructor() {
    this.load();
    watchStorage("bindings", () => this.load());
  }

  /** For changes made by another tab. */
  onReload(listener: () => void): void {
    this.listeners.push(listener);
  }

  of(control: string): Binding {
    const { keys = [], pad = "" } = KNOWN[control] ?? {};
    return this.overrides.get(control) ?? [keys[0] ?? "", keys[1] ?? "", pad];
  }

  get hasRawInputs(): boolean {
    return [...this.overrides.values()].some((binding) => binding[PAD_SLOT].startsWith(RAW));
  }

  get piloting(): boolean {
    return this.inShip && this.role === "drive";
  }

  private get activeRole(): Role {
    return this.piloting ? "pilot" : this.role;
  }

  /** The control that replaces this one in the current role. */
  resolve(control: string): string {
    return this.piloting && SHIP + control in KNOWN ? SHIP + control : control;
  }

  applies(control: string, role = this.activeRole): boolean {
    return rolesOf(control).includes(role);
  }

  controlFor(input: string, role = this.activeRole): string | undefined {
    return [...this.overrides.keys(), ...KNOWN_IDS].find(
      (id) => input && this.applies(id, role) && this.of(id).includes(input),
    );
  }

  /** The name of a control's first key. */
  keyName(control: string): string {
    const [first, second] = this.of(this.resolve(control));
    return inputName(first || second);
  }

  /** An input is bound to one control per role. Returns the other controls that it was taken from. */
  bind(control: string, slot: number, input: string): string[] {
    this.load();
    const owners = new Set(rolesOf(control).flatMap((role) => this.controlFor(input, role) ?? []));
    this.beforeLastChange = new Map([...owners, control].map((id) => [id, this.of(id)]));
    for (const owner of owners)
      this.overrides.set(owner, this.of(owner).map((one) => (one === input ? "" : one)) as Binding);
    this.overrides.set(
      control,
      this.of(control).map((one, index) => (index === slot ? input : one)) as Binding,
    );
    this.save();
    return [...owners].filter((owner) => owner !== control);
  }

  /** Reverts the last `bind`. */
  undo(): void {
    this.load();
    for (const [control, binding] of this.beforeLastChange) this.overrides.set(control, binding);
    this.save();
  }

  reset(): void {
    this.overrides.clear();
    this.save();
  }

  /** Every tab shares the bindings, so each change starts from what is stored. */
  private load(): void {
    const saved = readStored("bindings");
    if (JSON.stringify(saved) === this.stored) return;
    this.stored = JSON.stringify(saved);
    const entries = Object.entries(isObject(saved) ? saved : {});
    this.overrides = new Map(entries.filter((entry): entry is [string, Binding] => isBinding(entry[1])));
    this.beforeLastChange.clear();
    this.revision++;
    for (const listener of this.listeners) listener();
  }

  private save(): void {
    this.revision++;
    writeStored("bindings", Object.fromEntries(this.overrides));
    this.stored = JSON.stringify(readStored("bindings"));
  }
}

function isBinding(value: unknown): value is Binding {
  return Array.isArray(value) && value.length === 3 && value.every((one) => typeof one === "string");
}

const BUTTON_NAMES = "A,B,X,Y,LB,RB,LT,RT,Select,Start,L3,R3,Pad ↑,Pad ↓,Pad ←,Pad →".split(",");
const INPUT_NAMES: Record<string, string> = {
  "": "–",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
  Comma: ",",
  Period: ".",
  "axis2-": "R stick ←",
  "axis2+": "R stick →",
  "axis3-": "R stick ↑",
  "axis3+": "R stick ↓",
  ShiftLeft: "Shift",
  ShiftRight: "R shift",
  "axis0-": "Stick ←",
  "axis0+": "Stick →",
  "axis1-": "Stick ↑",
  "axis1+": "Stick ↓",
  ...Object.fromEntries(BUTTON_NAMES.map((name, index) => [`button${index}`, name])),
};

export function inputName(input: string): string {
  if (input.startsWith(RAW)) return humanize(input.slice(RAW.length).replace(/\d+/, " $&"));
  return INPUT_NAMES[input] ?? humanize(input.replace(/^(Key|Digit)/, ""));
}
