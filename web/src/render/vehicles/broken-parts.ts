// Draws a body's broken parts: loose and detached panels, cracked glass and dead lamps.

import { type Material, MeshLambertMaterial, type Object3D } from "three";
import type { VehicleBody } from "./body";
import { crackedGlass } from "./cracked-glass";
import { type BodyMotion, Hinge } from "./hinges";

export type PartStates = Readonly<Record<string, string | undefined>>;

export class BrokenParts {
  private readonly hinges = new Map<string, Hinge>();
  private readonly gone = new Map<string, Object3D>();
  private readonly cracked = crackedGlass();
  private readonly deadLamp = new MeshLambertMaterial({ name: "dead light", color: "#17161a" });

  constructor(private readonly body: VehicleBody) {}

  /** The names of the nodes that swing. */
  get loose(): string[] {
    return [...this.hinges.keys()].filter((name) => !this.gone.has(name)).sort();
  }

  /** The names of the nodes that are not drawn. */
  get missing(): string[] {
    return [...this.gone.keys(), ...this.body.leftOut].sort();
  }

  show(states: PartStates, settled: boolean): void {
    const named = (state: string) => Object.keys(states).filter((name) => states[name] === state);
    const overrides = new Map<string, Material | null>(named("cracked").map((name) => [name, this.cracked]));
    for (const name of named("broken")) {
      if (name.startsWith("Glass")) overrides.set(name, null);
      if (name.startsWith("Light")) overrides.set(name, this.deadLamp);
    }
    this.body.arrange([...named("loose"), ...named("detached")], overrides);

    for (const part of this.gone.values()) part.visible = true;
    this.gone.clear();
    for (const [name, hinge] of this.hinges) {
      // One that has come off stays as it hung, which is how it starts to fall.
      if (states[name] === "loose" || states[name] === "detached") continue;
      hinge.shut();
      this.hinges.delete(name);
    }
    for (const name of named("detached")) {
      const part = this.body.part(name);
      if (part) this.gone.set(name, Object.assign(part, { visible: false }));
    }
    for (const name of named("loose")) {
      const part = this.body.part(name);
      if (part && !this.hinges.has(name))
        this.hinges.set(name, new Hinge(name, part, this.body.bounds(name), settled));
    }
  }

  swing(jolt: BodyMotion, seconds: number): void {
    for (const [name, hinge] of this.hinges) if (!this.gone.has(name)) hinge.swing(jolt, seconds);
  }
}
