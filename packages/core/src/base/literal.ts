// Types that tell a literal, which the compiler can check, from a value that is known only at run time.

/** The members of `Text` that are not literals, such as `string`. */
export type NonLiteral<Text> = Text extends string
  ? Record<never, never> extends Record<Text, 1>
    ? Text
    : never
  : never;

/** The members of `Text` that are literals. */
export type Literal<Text> = Text extends string ? (Record<never, never> extends Record<Text, 1> ? never : Text) : never;

/** The items of a list, or else the value itself. */
export type Items<Value> = Value extends readonly (infer Item)[] ? Item : Value;

/** What stands under a key, in those members of `Value` that have it. */
export type At<Value, Key> = Value extends unknown
  ? [Key & keyof Value] extends [never]
    ? never
    : Exclude<Value[Key & keyof Value], undefined>
  : never;

/** The keys of every member of `Value`. */
export type KeysOf<Value> = Value extends unknown ? `${keyof Value & (string | number)}` : never;

/** `Wanted` where only literals are given. Anything else is left to the checks at run time. */
export type IfLiteral<Given, Wanted, Otherwise> =
  number extends Items<Given> ? Otherwise : [NonLiteral<Items<Given>>] extends [never] ? Wanted : Otherwise;

/** The same type with no name, so that messages and a user's declarations show its content. */
export type Spelt<T> = [T] extends [infer Same]
  ? Same extends string
    ? Same
    : { [Key in keyof Same]: Same[Key] }
  : never;

export type DeepReadonly<T> = T extends object ? { readonly [K in keyof T]: DeepReadonly<T[K]> } : T;
export type DeepWritable<T> = T extends object ? { -readonly [K in keyof T]: DeepWritable<T[K]> } : T;

/** The word itself, and the word without each of its letters in turn. */
type Shortened<Word, Before extends string = '', Found = Word> = Word extends `${infer Letter}${infer After}`
  ? Shortened<After, `${Before}${Letter}`, Found | `${Before}${After}`>
  : Found;

/** The `Names` that differ from `Word` by one letter that is missing, added, wrong or out of place. */
export type NearTo<Word, Names> = Names extends unknown
  ? [Shortened<Word> & Shortened<Names>] extends [never]
    ? never
    : Names
  : never;
