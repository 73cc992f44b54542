// The inspector's page of live settings: one form for each kit.

import { changeDetector, el, setShown, setText } from "../dom";
import type { Send } from "../net/connection";
import type { KitSettings } from "../wire";
import { type Field, objectField } from "./fields";

export class SettingsPage {
  private readonly note = el("p", "note");
  private readonly forms = el("fieldset");
  private readonly problem = el("p", "problem");
  readonly element = el("div", "", this.note, this.forms, this.problem);
  private readonly changed = changeDetector();
  private fields = new Map<string, Field>();
  private kits: KitSettings[] = [];
  /** From an edit until the server answers it, with new settings or a refusal. */
  private editing = false;

  constructor(private readonly send: Send) {
    this.problem.role = "alert";
    setShown(this.problem, false);
  }

  setEditable(editable: boolean): void {
    this.forms.disabled = !editable;
    setText(
      this.note,
      editable ? "Changes take effect at once." : "Only the host of a live game can change settings.",
    );
  }

  show(kits: KitSettings[]): void {
    this.kits = kits;
    this.editing = false;
    if (this.changed(JSON.stringify(kits.map(({ kit, schema }) => [kit, schema])))) this.build();
    for (const { kit, current } of kits) this.fields.get(kit)?.show(current);
  }

  /** Shows why an edit was refused, and puts the real values back. False if it cannot be shown here. */
  refuse(message: string): boolean {
    if (!this.editing || this.element.closest("[hidden]")) return false;
    setText(this.problem, message);
    setShown(this.problem, true);
    this.show(this.kits);
    return true;
  }

  private build(): void {
    const open = [...this.forms.querySelectorAll("[open] > summary")].map((one) => one.textContent);
    this.fields = new Map();
    this.forms.replaceChildren(
      ...this.kits.map(({ kit, description, schema }) => {
        const form = objectField(schema, kit, (_, settings) => {
          this.editing = true;
          setShown(this.problem, false);
          this.send({ type: "configure", kit, settings });
        });
        this.fields.set(kit, form);
        const details = el("details", "", el("summary", "", kit), el("p", "note", description), form.element);
        return Object.assign(details, { open: open.includes(kit) });
      }),
    );
  }
}
