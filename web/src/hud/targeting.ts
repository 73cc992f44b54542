// A pilot's display: the crosshair, where to aim, brackets on ships, arrows to those out of view, and the radar.

import { el, setShown } from "../dom";
import { type FrameContext, healthShare } from "../session";
import type { Renderer } from "../view";
import { CONTACT_COLOURS, type Scan, type SensorContact, scan } from "./contacts";
import { drawRadar } from "./radar";

/** With no target, the crosshair shows where shots will be at this range. */
const DEFAULT_RANGE_M = 70;
const HIT_MARK_S = 0.2;
const RADAR_REM = 4.6;

export class TargetingDisplay {
  readonly element = el("canvas", "sights");
  private readonly pen = this.element.getContext("2d");
  private rem = 16;
  private hitAt = -Infinity;

  constructor(private readonly renderer: Renderer) {
    new ResizeObserver(() => {
      const { element } = this;
      element.width = element.clientWidth * devicePixelRatio;
      element.height = element.clientHeight * devicePixelRatio;
      this.rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    }).observe(this.element);
  }

  update(context: FrameContext): void {
    const { pen, rem, element } = this;
    const seen = context.state.match?.phase === "finished" ? null : scan(context);
    setShown(element, seen !== null);
    if (!seen || !pen) return;
    if (context.view.effects.some(({ other }) => other === context.subject)) this.hitAt = context.now;
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `700 ${0.8 * rem}px ${getComputedStyle(element).fontFamily}`;
    Object.assign(pen, {
      textAlign: "center",
      textBaseline: "middle",
      lineWidth: 0.14 * rem,
      shadowColor: "#000",
      shadowOffsetY: 1,
    });
    const target = seen.contacts.find(({ id }) => id === seen.ship.target);
    for (const contact of seen.contacts) this.mark(pen, context, contact, contact === target);
    this.aim(pen, seen, target, context.now - this.hitAt < HIT_MARK_S);
    const touching = document.body.classList.contains("touching");
    const radius = RADAR_REM * rem * (touching ? 0.7 : 1);
    pen.translate(
      element.clientWidth - 1.55 * radius - (touching ? 9 * rem : 0),
      touching ? 4.6 * rem + 1.5 * radius : element.clientHeight - 1.65 * radius,
    );
    drawRadar(pen, seen, radius);
  }

  private mark(
    pen: CanvasRenderingContext2D,
    context: FrameContext,
    contact: SensorContact,
    chosen: boolean,
  ): void {
    const { rem } = this;
    const { clientWidth: width, clientHeight: height } = this.element;
    const { x, y, ahead, pixelsPerM } = this.renderer.locate(contact.at);
    pen.save();
    pen.fillStyle = pen.strokeStyle = CONTACT_COLOURS[contact.side];
    if (ahead && x > 0 && x < width && y > 0 && y < height) {
      const half = Math.max(0.8 * rem, contact.radiusM * pixelsPerM);
      const [arm, share] = [Math.min(0.7 * rem, half / 2), healthShare(context.view, contact.id)];
      pen.translate(x, y);
      pen.globalAlpha = chosen ? 1 : 0.85;
      if (contact.side === "enemy") {
        for (const [a, b] of [
          [1, 1],
          [1, -1],
          [-1, 1],
          [-1, -1],
        ])
          pen.stroke(new Path2D(`M${a * (half - arm)} ${b * half}h${a * arm}v${-b * arm}`));
        if (share !== null) pen.fillRect(-half, half + 0.3 * rem, 2 * half * share, 0.18 * rem);
      }
      const name = contact.side === "dock" ? "Dock" : context.session.nameOf(contact.id);
      const range = contact.side === "friend" ? "" : ` · ${Math.round(contact.localPosition.length())} m`;
      if (chosen || contact.side !== "enemy") pen.fillText(name + range, 0, -half - 0.7 * rem);
    } else if (contact.side !== "friend") {
      const angle = Math.atan2(y - height / 2, x - width / 2);
      pen.translate(
        width / 2 + 0.4 * Math.min(width, height) * Math.cos(angle),
        height / 2 + 0.36 * height * Math.sin(angle),
      );
      pen.rotate(angle);
      pen.scale(rem, rem);
      pen.globalAlpha = contact.side === "dock" ? 0.5 : 0.9;
      pen.fill(new Path2D("M0.7 0L-0.5 0.55L-0.15 0L-0.5 -0.55z"));
    }
    pen.restore();
  }

  private aim(
    pen: CanvasRenderingContext2D,
    seen: Scan,
    target: SensorContact | undefined,
    hit: boolean,
  ): void {
    const { rem, renderer } = this;
    const lead = target && leadPoint(target, seen);
    const range = lead?.distanceTo(seen.at) ?? DEFAULT_RANGE_M;
    const cross = renderer.locate(seen.at.clone().addScaledVector(seen.nose, range));
    if (!cross.ahead) return;
    let onTarget = false;
    if (lead) {
      const [pip, ship] = [renderer.locate(lead), renderer.locate(target.at)];
      const size = 0.4 * rem;
      onTarget = Math.hypot(pip.x - cross.x, pip.y - cross.y) < target.radiusM * pip.pixelsPerM;
      pen.strokeStyle = "#ffd45a";
      if (pip.ahead)
        pen.stroke(
          new Path2D(`M${pip.x} ${pip.y - size}l${size} ${size}l${-size} ${size}l${-size} ${-size}z`),
        );
      pen.strokeStyle = "rgb(255 212 90 / 30%)";
      if (pip.ahead) pen.stroke(new Path2D(`M${pip.x} ${pip.y}L${ship.x} ${ship.y}`));
    }
    pen.save();
    pen.translate(cross.x, cross.y);
    pen.scale(rem, rem);
    pen.lineWidth = 0.11;
    pen.strokeStyle = onTarget ? CONTACT_COLOURS.enemy : CONTACT_COLOURS.sight;
    pen.stroke(new Path2D("M-1.5 0h0.8M1.5 0h-0.8M0 1.2v-0.5M-0.08 0h0.16M-0.8 -0.75a1.1 1.1 0 0 1 1.6 0"));
    if (hit)
      pen.stroke(new Path2D("M0.5 0.5l0.7 0.7M-0.5 0.5l-0.7 0.7M0.5 -0.5l0.7 -0.7M-0.5 -0.5l-0.7 -0.7"));
    pen.restore();
  }
}

/** Where to point the nose, for a shot that leaves with the ship's own velocity added to the gun's. */
function leadPoint({ at, velocity }: SensorContact, own: Scan) {
  const closing = velocity.clone().sub(own.velocity);
  const spot = at.clone();
  for (let pass = 0; pass < 3 && own.ship.gunSpeed > 0; pass++) {
    const seconds = spot.distanceTo(own.at) / own.ship.gunSpeed;
    spot.copy(at).addScaledVector(closing, seconds);
  }
  return spot;
}
