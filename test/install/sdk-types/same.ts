type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<Type>(true)` compiles only for exactly that type, so `any` does not pass. */
export declare function typeOf<Actual>(value: Actual): { is<Expected>(same: Same<Actual, Expected>): void };
