export type Hear = (topic: string, payload: Buffer) => void;

/** Voltrail's connection to its broker, embedded or external. */
export interface MqttLink {
  /** Where to publish. Holds no credentials. */
  url: string;
  /** Publishes at QoS 1, and resolves when the broker has the message. */
  publish(topic: string, payload: string | Buffer, options?: { retain?: boolean }): Promise<void>;
  /** From now on, passes on at least the messages that match. None is retained, queued or acknowledged. */
  listen(filter: string, hear: Hear): Promise<void>;
  /** Throws, with the cause, when the broker is away or its messages cannot be stored. */
  check(): Promise<void>;
  /** Stops taking messages, commits and acknowledges those that are held, and closes. */
  stop(): Promise<void>;
}
