// The subset of JSON Schema that settings use.

export interface Schema {
  type?: string;
  description?: string;
  readOnly?: boolean;
  /** Why the setting has no effect in this world. */
  unusedBecause?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  properties?: Record<string, Schema>;
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
}

/** A setting that may be null is edited as its other form, with a way to leave it unset. */
export function withoutNull(schema: Schema): { schema: Schema; optional: boolean } {
  const { anyOf, ...rest } = schema;
  const forms = anyOf?.filter((form) => form.type !== "null") ?? [];
  if (!anyOf || forms.length !== 1) return { schema, optional: false };
  return { schema: { ...rest, ...forms[0] }, optional: forms.length < anyOf.length };
}

export function bounds(schema: Schema): [number, number] {
  return [
    schema.minimum ?? schema.exclusiveMinimum ?? -Infinity,
    schema.maximum ?? schema.exclusiveMaximum ?? Infinity,
  ];
}

/** A value to start from, for a new item in a list. */
export function initialValue(schema: Schema): unknown {
  if (schema.default != null) return schema.default;
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf) return initialValue(schema.anyOf[0]);
  switch (schema.type) {
    case "number":
    case "integer": {
      const [min, max] = bounds(schema);
      return Math.min(max, Math.max(schema.exclusiveMinimum === undefined ? min : min + 1, 0));
    }
    case "boolean":
      return false;
    case "array":
      return (
        schema.prefixItems?.map(initialValue) ??
        Array.from({ length: schema.minItems ?? 0 }, () => initialValue(schema.items ?? {}))
      );
    case "object": {
      const needed = Object.entries(schema.properties ?? {}).filter(([, one]) => one.default === undefined);
      return Object.fromEntries(needed.map(([key, one]) => [key, initialValue(one)]));
    }
    default:
      return "new";
  }
}
