// `npm start`. Voltrail runs in this very process, so that signals reach it.
import './build.js';
import { resolve } from 'node:path';
import { root } from './project.js';

/**
 * npm runs scripts in the project's folder. File arguments count from where the user typed the command,
 * while `.env` and the data folder stay the project's.
 */
async function returnTo(folder) {
  const { parseConfig, readEnvironment } = await import('../dist/platform/config/index.js');
  try {
    const settings = readEnvironment();
    const DATA_DIR = process.env.DATA_DIR || parseConfig(settings).DATA_DIR;
    Object.assign(process.env, settings, { DATA_DIR });
  } catch {
    return; // The command meets the same bad setting, and reports it.
  }
  process.chdir(folder);
}

const typedIn = resolve(process.env.INIT_CWD ?? root);
if (typedIn !== resolve(root)) await returnTo(typedIn);
await import('../bin/voltrail.js');
