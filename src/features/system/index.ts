import type { Module } from '../module.js';
import { devToolsRouter } from './dev-tools.js';
import type { Needs } from './needs.js';
import { systemRouter } from './router.js';

export function system(needs: Needs): Module {
  return { routers: { system: systemRouter(needs), devTools: devToolsRouter(needs) } };
}
