import { type Answer, failure } from '../tesla/http.js';
import type { World } from '../tesla/world.js';
import { type Account, Relay } from './relay.js';

export class Tessie extends Relay {
  constructor(world: World) {
    super(world, 'Invalid access token');
  }

  protected answerOwn({ scopes }: Account, route: string): Answer {
    if (route !== 'GET /auth/tesla_scopes') throw failure(404, 'not_found');
    return { status: 200, body: { scopes } };
  }
}
