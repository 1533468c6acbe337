import { expect } from 'vitest';
import type { Reply, TestApp } from '../../support/app.js';
import { newVin } from '../../support/scenarios.js';

export const HEADER = 'X-Forwarded-User';

export async function succeeds(call: Promise<Reply>) {
  const { status, body } = await call;
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return body;
}

/** The status and the error code, such as `403 FORBIDDEN`. */
export async function refusal(call: Promise<Reply>): Promise<string> {
  const { status, body } = await call;
  return `${status} ${body.code}`;
}

export interface Car {
  id: number;
  vin: string;
}

/** Shorthands for an app in forward-auth mode whose admin is called `admin`. */
export function household(app: () => TestApp) {
  const as = (subject: string) => app().with({ [HEADER]: subject });
  let seconds = 0;

  async function report(vin: string, value: string): Promise<void> {
    const ts = new Date(Date.UTC(2025, 0, 1, 0, 0, ++seconds)).toISOString();
    await succeeds(as('admin').post('/telemetry/ingest', { signals: [{ vin, field: 'Note', value, ts }] }));
    await app().services.worker.drain();
  }

  return {
    as,
    report,
    userId: async (subject: string): Promise<number> => (await succeeds(as(subject).get('/me'))).id,
    async carOf(subject: string | null): Promise<Car> {
      const vin = newVin();
      await report(vin, 'first');
      const id = await app().vehicleId(vin);
      if (subject) await succeeds(as('admin').put(`/admin/vehicles/${id}/owner`, { subject }));
      return { id, vin };
    },
    async seenBy(subject: string, query = ''): Promise<number[]> {
      const vehicles: Car[] = await succeeds(as(subject).get(`/vehicles${query}`));
      return vehicles.map(({ id }) => id);
    },
  };
}
