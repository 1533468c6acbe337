import { rolesOf } from '../roles.js';
import type { Roles } from './roles.js';

export const startRole = rolesOf<Roles>(new URL('./roles.ts', import.meta.url));
