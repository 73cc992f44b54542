// The on-foot HUD: the interaction prompt, refusal messages, health and shield.

import { changeDetector, el, setShown, setText } from "../dom";
import type { Bindings } from "../input/bindings";
import { type FrameContext, numberVariable, ownPerson, variable } from "../session";
import { healthBar, setHealth } from "./common";

const REFUSAL_S = 2.5;

export class InteractionPrompt {
  private readonly refusal = el("div", "alert bad");
  private readonly offer = el("div", "prompt-offer");
  readonly element = el("div", "prompt", this.refusal, this.offer);
  private readonly changed = changeDetector();
  private refusedAt = -Infinity;

  constructor(private readonly bindings: Bindings) {
    this.element.setAttribute("role", "status");
  }

  update(context: FrameContext): void {
    const person = ownPerson(context);
    for (const { text } of context.view.refusals.filter((one) => one.person === person?.id)) {
      setText(this.refusal, text);
      this.refusedAt = context.now;
    }
    setShown(this.refusal, context.now - this.refusedAt < REFUSAL_S);
    const free = person && !person.phase;
    const dead = person?.health === 0;
    const offer = free && variable(context, "interaction.prompt");
    const lost = free && !offer && context.session.status.recoverable;
    const label = dead ? "You died. Start again" : lost ? `Get your ${lost} back` : offer;
    if (!this.changed(label, this.bindings.revision)) return;
    setShown(this.offer, Boolean(label));
    const key = this.bindings.keyName(dead || lost ? "recover" : "interaction.use+");
    this.offer.replaceChildren(el("kbd", "", key), String(label || ""));
  }
}

export class PersonHealthPanel {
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

  update(context: FrameContext): void {
    const person = context.view.people.get(context.subject ?? "");
    setShown(this.element, person?.health != null);
    if (person?.health == null) return;
    const maxHealth = (person === ownPerson(context) && numberVariable(context, "combat.maxHealth")) || 100;
    setText(this.figure, String(Math.round(person.health * maxHealth)));
    setHealth(this.health, person.health);
    setShown(this.shield, person.shield != null);
    setHealth(this.shield, person.shield ?? 0);
  }
}
