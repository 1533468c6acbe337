import type { Module } from '../module.js';
import type { Needs } from './needs.js';
import { setupRouter } from './router.js';

/** Leads an owner from an empty install to a streaming car. It does nothing in the background. */
export function setup(needs: Needs): Module {
  return { routers: { setup: setupRouter(needs) } };
}
