import type {
  Arguments,
  CallOptions,
  Input,
  Output,
  Path,
  StreamOptions,
  SubscriptionPath,
} from './types.js';

type Method<P extends Path> = P extends SubscriptionPath
  ? (...args: Arguments<Input<P>, StreamOptions>) => AsyncGenerator<Output<P>, void>
  : (...args: Arguments<Input<P>, CallOptions>) => Promise<Output<P>>;

type NamesBelow<Prefix extends string, P = Path> = P extends `${Prefix}${infer Rest}`
  ? Rest extends `${infer Name}.${string}`
    ? Name
    : Rest
  : never;

export type Methods<Prefix extends string = ''> = {
  [Name in NamesBelow<Prefix>]: `${Prefix}${Name}` extends infer P extends Path
    ? Method<P>
    : Methods<`${Prefix}${Name}.`>;
};

/** Each makes the method of one path. */
export interface MethodMakers {
  call<P extends Path>(path: P): (input?: Input<P>, options?: CallOptions) => Promise<Output<P>>;
  stream<P extends SubscriptionPath>(
    path: P,
  ): (input?: Input<P>, options?: StreamOptions) => AsyncGenerator<Output<P>, void>;
}
