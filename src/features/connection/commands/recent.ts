/** A map that, once full, forgets the entry that was set longest ago. */
export class Recent<Value> extends Map<string, Value> {
  constructor(private readonly capacity: number) {
    super();
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    const [oldest] = this.keys();
    if (oldest !== undefined && this.size >= this.capacity) this.delete(oldest);
    return super.set(key, value);
  }
}
