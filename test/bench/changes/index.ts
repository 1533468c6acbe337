import { startPostgres } from '../../support/servers.js';
import { query } from '../ingest/contenders.js';
import type { Benchmark } from '../report.js';
import { compareIngest } from './ingest.js';
import { comparePages } from './pages.js';

export const run: Benchmark = async (options) => {
  const postgres = await startPostgres();
  const newDatabase = async (name: string) => {
    await query(postgres.url, `create database ${name}`);
    return Object.assign(new URL(postgres.url), { pathname: name }).href;
  };
  try {
    await comparePages(newDatabase, options);
    await compareIngest(await newDatabase('ingest'), options);
  } finally {
    await postgres.stop();
  }
};
