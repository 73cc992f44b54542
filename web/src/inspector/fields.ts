// Form fields made from a JSON Schema. Each reports a change with its whole new value.

import { button, el, setOptions, setShown, withLabel } from "../dom";
import { humanize, isObject } from "../format";
import { bounds, initialValue, type Schema, withoutNull } from "./schema";

export interface Field {
  element: HTMLElement;
  show(value: unknown): void;
}
type Commit = (value: unknown) => void;

/** A range wider than this many times the usual value would make a slider too coarse to use. */
const SLIDER_RANGE_FACTOR = 5;
const SLIDER_STEPS = 100;

/** `name` is the setting's path, which names its inputs. */
export function field(whole: Schema, name: string, commit: Commit): Field {
  const { schema, optional } = withoutNull(whole);
  if (schema.enum) return choiceField(optional ? [null, ...schema.enum] : schema.enum, name, commit);
  if (schema.type === "boolean")
    return optional ? choiceField([null, true, false], name, commit) : switchField(name, commit);
  if (schema.type === "number" || schema.type === "integer") return numberField(schema, name, commit);
  if (schema.type === "string") return textField(name, (text) => commit(optional && !text ? null : text));
  if (!schema.properties && schema.type !== "array") return jsonField(name, commit);
  const inner = schema.properties ? objectField(schema, name, commit) : listField(schema, name, commit);
  return optional ? optionalField(inner, name, (set) => commit(set ? initialValue(schema) : null)) : inner;
}

function input(type: string, name: string, changed: (input: HTMLInputElement) => void): HTMLInputElement {
  const element = el("input");
  element.type = type;
  element.ariaLabel = name;
  element.addEventListener("input", () => element.classList.add("typing"));
  element.addEventListener("blur", () => element.classList.remove("typing"));
  element.addEventListener("change", () => {
    element.classList.remove("typing");
    changed(element);
  });
  // Once the mouse or Enter has finished with a field, the keys go back to the car.
  element.addEventListener("keydown", ({ key }) => key === "Enter" && element.blur());
  if (type === "range" || type === "checkbox")
    element.addEventListener("click", ({ detail }) => detail && element.blur());
  return element;
}

/** Leaves alone what someone is in the middle of typing. */
function fill(element: HTMLInputElement, text: string): void {
  if (!element.classList.contains("typing")) element.value = text;
}

function switchField(name: string, commit: Commit): Field {
  const element = input("checkbox", name, ({ checked }) => commit(checked));
  return { element, show: (value) => Object.assign(element, { checked: value === true }) };
}

function choiceField(values: unknown[], name: string, commit: Commit): Field {
  const element = withLabel(el("select"), name);
  setOptions(
    element,
    values.map((value, index) => [String(index), String(value ?? "not set")]),
  );
  element.addEventListener("change", () => {
    commit(values[element.selectedIndex]);
    element.blur();
  });
  return {
    element,
    show: (value) => Object.assign(element, { selectedIndex: values.indexOf(value ?? null) }),
  };
}

function numberField(schema: Schema, name: string, commit: Commit): Field {
  const [min, max] = bounds(schema);
  const whole = schema.type === "integer";
  const send = ({ value }: HTMLInputElement) => commit(value === "" ? null : Number(value));
  const [box, slider] = [input("number", name, send), input("range", `${name} slider`, send)];
  Object.assign(box, { step: whole ? 1 : "any", placeholder: "not set" });
  if (Number.isFinite(min + max)) Object.assign(box, { min, max, title: `${min} to ${max}` });
  slider.addEventListener("input", () => fill(box, slider.value));
  let sliderMax = 0;
  return {
    element: el("div", "number", slider, box),
    show(value) {
      fill(box, String(value ?? ""));
      setShown(slider, typeof value === "number" && min >= -1 && Number.isFinite(max));
      if (typeof value !== "number") return;
      if (sliderMax === 0 || value > sliderMax)
        sliderMax = Math.min(max, SLIDER_RANGE_FACTOR * (Math.abs(value) || 2));
      const step = whole ? 1 : 10 ** Math.floor(Math.log10((sliderMax - min) / SLIDER_STEPS));
      Object.assign(slider, { min: Math.ceil(min / step) * step, max: sliderMax, step });
      fill(slider, String(value));
    },
  };
}

function textField(name: string, commit: (text: string) => void): Field {
  const element = input("text", name, ({ value }) => commit(value));
  return { element, show: (value) => fill(element, String(value ?? "")) };
}

/** For shapes that have no form of their own. What is not JSON is sent as text, for the server to validate. */
function jsonField(name: string, commit: Commit): Field {
  const text = textField(name, (typed) => {
    try {
      commit(JSON.parse(typed));
    } catch {
      commit(typed);
    }
  });
  return { element: text.element, show: (value) => text.show(JSON.stringify(value ?? null)) };
}

function optionalField(inner: Field, name: string, commit: (set: boolean) => void): Field {
  const toggle = switchField(`Set ${name}`, (set) => commit(set === true));
  return {
    element: el("div", "group", el("label", "optional", toggle.element, "Set"), inner.element),
    show(value) {
      toggle.show(value != null);
      setShown(inner.element, value != null);
      if (value != null) inner.show(value);
    },
  };
}

/** `commit` also gets the one property that changed. */
export function objectField(
  schema: Schema,
  name: string,
  commit: (value: unknown, change: Record<string, unknown>) => void,
): Field {
  let current: Record<string, unknown> = {};
  const fields = Object.entries(schema.properties ?? {}).map(([key, property]) => {
    const one = field(property, `${name}.${key}`, (value) =>
      commit({ ...current, [key]: value }, { [key]: value }),
    );
    const label = el("div", "setting-name", humanize(key), el("small", "", property.description ?? ""));
    const row = el("fieldset", "setting", label, one.element);
    row.disabled = property.readOnly === true;
    if (property.unusedBecause) label.append(el("small", "unused", `No effect: ${property.unusedBecause}`));
    return { key, property, one, row };
  });
  return {
    element: el("div", "group", ...fields.map(({ row }) => row)),
    show(value) {
      current = isObject(value) ? value : {};
      for (const { key, property, one } of fields) one.show(key in current ? current[key] : property.default);
    },
  };
}

function listField(schema: Schema, name: string, commit: Commit): Field {
  const element = el("div", schema.prefixItems ? "tuple" : "group list");
  let current: unknown[] = [];
  let items: Field[] | null = null;

  function build(): Field[] {
    const fields = current.map((_, index) =>
      field(schema.prefixItems?.[index] ?? schema.items ?? {}, `${name}[${index}]`, (value) =>
        commit(current.map((old, at) => (at === index ? value : old))),
      ),
    );
    if (schema.prefixItems) {
      element.replaceChildren(...fields.map((one) => one.element));
      return fields;
    }
    const rows = fields.map((one, index) => {
      const remove = button("×", () => commit(current.filter((_, at) => at !== index)), "small");
      remove.disabled = current.length <= (schema.minItems ?? 0);
      return el("div", "item", one.element, withLabel(remove, `Remove ${name}[${index}]`));
    });
    const add = button(
      "Add",
      () => commit([...current, current.at(-1) ?? initialValue(schema.items ?? {})]),
      "small",
    );
    add.disabled = current.length >= (schema.maxItems ?? Infinity);
    element.replaceChildren(...rows, withLabel(add, `Add to ${name}`));
    return fields;
  }

  return {
    element,
    show(value) {
      current = Array.isArray(value) ? value : [];
      if (items?.length !== current.length) items = build();
      for (const [index, item] of items.entries()) item.show(current[index]);
    },
  };
}
