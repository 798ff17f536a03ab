import { type Static, type TObject, type TProperties, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';

// Builders for the shapes that Rust's schemars emits, so that each wire type reads as a list of fields.

export const text = (description: string) => Type.String({ description });
export const flag = (description: string) => Type.Boolean({ description });
export const figure = (description: string) => Type.Number({ format: 'double', description });
export const count = (description: string) => Type.Integer({ format: 'uint', minimum: 0, description });
export const size = (description: string) => Type.Integer({ format: 'uint64', minimum: 0, description });
export const texts = (description: string) => Type.Array(Type.String(), { description });
export const optionalText = (description: string) => Type.Optional(text(description));

/** A Rust `Option`: readers accept `null`, and we leave the property out instead. */
export const nullable = <Value>(type: string, description: string, format?: string) =>
  Type.Optional(Type.Unsafe<Value>({ type: [type, 'null'], ...(format && { format }), description }));

export const nullableText = (description: string) => nullable<string>('string', description);

export const ref = <Target extends TSchema>(target: Target, description: string): TUnsafe<Static<Target>> =>
  Type.Unsafe<Static<Target>>({ $ref: target.$id, description });

export const nullableRef = <Target extends TSchema>(target: Target, description: string) =>
  Type.Optional(Type.Unsafe<Static<Target>>({ anyOf: [{ $ref: target.$id }, { type: 'null' }], description }));

export const listOf = <Target extends TSchema>(target: Target, description: string) =>
  Type.Array(Type.Unsafe<Static<Target>>({ $ref: target.$id }), { description });

export const mapOf = <Value extends TSchema>(value: Value, description: string) =>
  Type.Unsafe<Record<string, Static<Value>>>({ type: 'object', additionalProperties: value, description });

/** Every named type, in the order of definition. They become the document's components. */
export const components: TSchema[] = [];

function register<Schema extends TSchema>(schema: Schema): Schema {
  components.push(schema);
  return schema;
}

export const component = <Fields extends TProperties>(name: string, description: string, fields: Fields) =>
  register<TObject<Fields>>(Type.Object(fields, { $id: name, description }));

/** A Rust enum: `oneOf` of `const`, in the order of `meanings`. */
export const enumeration = <Word extends string>(name: string, description: string, meanings: Record<Word, string>) =>
  register(
    Type.Unsafe<Word>({
      $id: name,
      description,
      oneOf: Object.entries(meanings).map(([word, meaning]) => ({ type: 'string', const: word, description: meaning })),
    }),
  );

/** The input of an operation. A field that is not declared is refused. */
export const input = <Fields extends TProperties>(fields: Fields): TObject<Fields> =>
  Type.Object(fields, { additionalProperties: false });

export const worktreeField = Type.Optional(
  Type.String({
    minLength: 1,
    description: 'The path or the branch of one of `git worktree list`. Without it, the served tree answers.',
  }),
);

export const repositoryField = Type.Optional(
  Type.String({ minLength: 1, description: 'One of the names that `/repositories` lists. Without it, the first.' }),
);

/** What an answer that can look in other repositories adds to its request, to itself and to its rows. */
export const dependentFields = {
  request: Type.Optional(flag("Also look in the served repositories whose manifests depend on this one's packages.")),
  answer: Type.Optional(
    texts(
      'Under `dependents`: the repositories that depend on this one, and were searched. Absent when there are none.',
    ),
  ),
  row: optionalText('The dependent that `path` is in. Absent for the repository that was asked about.'),
};

/** How an operation on files is told which tree to read. */
export const treeFields = {
  worktree: worktreeField,
  ref: Type.Optional(
    Type.String({
      minLength: 1,
      description: "Instead of `worktree`: a branch, tag or commit, which is read from git's objects with no checkout.",
    }),
  ),
};

export const pageSize = (fallback: number, maximum: number) =>
  Type.Optional(Type.Integer({ minimum: 1, maximum, default: fallback, description: 'The most rows to return.' }));

export const WorktreeRequest = input({ worktree: worktreeField });
export const TreeRequest = input(treeFields);
export const EmptyRequest = input({});

export const baseField = Type.Optional(
  Type.String({
    minLength: 1,
    description:
      "The branch, tag or commit to measure changes against. Without it: `serve --base`, else the repository's default branch.",
  }),
);

export const DEFAULT_MAX_AGE_DAYS = 30;

/** Which branches are compared, besides the worktrees. */
export const branchFields = {
  refs: Type.Optional(
    Type.Array(Type.String(), {
      maxItems: 100,
      description:
        'Patterns over the short names of the branches to compare, such as `origin/*`. `*` crosses slashes, and a leading `!` leaves out. Without it: `serve --refs`, else none.',
    }),
  ),
  max_age_days: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: Number.MAX_SAFE_INTEGER,
      default: DEFAULT_MAX_AGE_DAYS,
      description: 'A branch whose last commit is older is left out.',
    }),
  ),
};
