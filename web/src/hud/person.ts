// What a player who is a person is told: what they can use, why they could not, and how they are.

import { changes, el, setShown, setText } from "../dom";
import type { Bindings } from "../input/bindings";
import { type Moment, numberVariable, ownPerson, variable } from "../session";
import { healthBar, setHealth } from "./pieces";

const REFUSAL_S = 2.5;

export class Prompt {
  private readonly refusal = el("div", "alert bad");
  private readonly offer = el("div", "prompt-offer");
  readonly element = el("div", "prompt", this.refusal, this.offer);
  private readonly changed = changes();
  private refusedAt = -Infinity;

  constructor(private readonly bindings: Bindings) {
    this.element.setAttribute("role", "status");
  }

  update(moment: Moment): void {
    const person = ownPerson(moment);
    for (const { text } of moment.view.refusals.filter((one) => one.person === person?.id)) {
      setText(this.refusal, text);
      this.refusedAt = moment.now;
    }
    setShown(this.refusal, moment.now - this.refusedAt < REFUSAL_S);
    const free = person && !person.phase;
    const dead = person?.health === 0;
    const offer = free && variable(moment, "interaction.prompt");
    const lost = free && !offer && moment.session.status.recoverable;
    const label = dead ? "You died. Start again" : lost ? `Get your ${lost} back` : offer;
    if (!this.changed(label, this.bindings.revision)) return;
    setShown(this.offer, Boolean(label));
    const key = this.bindings.keyName(dead || lost ? "recover" : "interaction.use+");
    this.offer.replaceChildren(el("kbd", "", key), String(label || ""));
  }
}

export class PersonVitals {
  private readonly figure = el("b", "life");
  private readonly health = healthBar();
  private readonly shield = healthBar();
  readonly element = el(
    "div",
    "vitals person-vitals",
    el(
      "div",
      "vitals-figures",
      el("div", "vitals-line", this.figure, el("small", "", "Health")),
      this.health,
      this.shield,
    ),
  );

  constructor() {
    this.shield.classList.add("shield");
  }

  update(moment: Moment): void {
    const person = moment.view.people.get(moment.subject ?? "");
    setShown(this.element, person?.health != null);
    if (person?.health == null) return;
    const most = (person === ownPerson(moment) && numberVariable(moment, "combat.maxHealth")) || 100;
    setText(this.figure, String(Math.round(person.health * most)));
    setHealth(this.health, person.health);
    setShown(this.shield, person.shield != null);
    setHealth(this.shield, person.shield ?? 0);
  }
}
