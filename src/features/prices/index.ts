import type { Module } from '../module.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';

export * from './entities.js';

export function prices(_needs: Needs): Module {
  return { entities };
}
