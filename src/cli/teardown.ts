/** Undoes what was set up, in reverse order. One step that fails does not keep the others from running. */
export class Teardown {
  private readonly steps: (() => Promise<void>)[] = [];
  private running: Promise<void> | undefined;

  add(step: () => Promise<void>): void {
    this.steps.push(step);
  }

  run(): Promise<void> {
    this.running ??= this.runSteps();
    return this.running;
  }

  /** Runs the set-up, and undoes its finished part if it throws. */
  async guard<Result>(setUp: () => Promise<Result>): Promise<Result> {
    try {
      return await setUp();
    } catch (error) {
      await this.run().catch(() => {});
      throw error;
    }
  }

  private async runSteps(): Promise<void> {
    const failures: unknown[] = [];
    for (const step of this.steps.toReversed()) await step().catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }
}
