// Creates and removes a visual for each person in the view.

import { Group } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { View } from "../../view";
import type { VehicleVisual } from "../vehicles/vehicle";
import { PersonVisual } from "./person";

export class People {
  readonly root = new Group();
  readonly figures = new Map<string, PersonVisual>();
  private model: GLTF | null = null;
  private asked = false;

  constructor(private readonly url: (path: string) => string) {}

  update(view: View, cars: ReadonlyMap<string, VehicleVisual>): void {
    if (view.people.size > 0 && !this.asked) this.load();
    for (const [id, figure] of this.figures) {
      if (view.people.get(id)?.colour === figure.colour) continue;
      figure.discard();
      this.figures.delete(id);
    }
    if (!this.model) return;
    for (const person of view.people.values()) {
      const known = this.figures.get(person.id);
      const figure = known ?? new PersonVisual(this.model, person.colour);
      if (!known) this.root.add(figure.root);
      this.figures.set(person.id, figure);
      figure.update(person, cars.get(person.vehicle ?? ""), view.seconds, view.cut || !known);
    }
  }

  private async load(): Promise<void> {
    this.asked = true;
    try {
      this.model = await new GLTFLoader().loadAsync(this.url("/models/person.glb"));
    } catch (error) {
      console.warn("The model person could not be loaded, so people are not drawn.", error);
    }
  }
}
