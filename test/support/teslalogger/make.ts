import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sampleTables } from './history.js';
import { statementsOf } from './tables.js';

// Makes a backup as TeslaLogger does, with a MariaDB server of its own and the real mysqldump.
// Usage: npx tsx test/support/teslalogger/make.ts test/fixtures/formats/teslalogger.gz

/** Their INSERTs are no rows of the backup. */
const PROGRAMS = `
CREATE VIEW trip AS SELECT drivestate.id, odometer FROM drivestate JOIN pos ON pos.id = EndPos;
DELIMITER //
CREATE TRIGGER noted AFTER DELETE ON pos FOR EACH ROW BEGIN
INSERT INTO \`state\` VALUES (900,'2024-10-26 18:05:00',NULL,'offline',NULL,NULL,1);
END//
CREATE PROCEDURE go_offline() BEGIN
INSERT INTO \`state\` VALUES
(901,'2024-10-26 18:06:00',NULL,'offline',NULL,NULL,1);
END//`;

const target = process.argv[2];
if (!target) throw new Error('Name the file to write.');
const folder = await mkdtemp(join(tmpdir(), 'voltrail-mariadb-'));
const data = ['--no-defaults', `--datadir=${folder}/data`, `--user=${userInfo().username}`];
const socket = `--socket=${folder}/socket`;
const client = ['--no-defaults', socket, '--user=root', '--default-character-set=utf8mb4'];

execFileSync('mariadb-install-db', [...data, '--auth-root-authentication-method=normal', '--skip-test-db']);
const server = spawn('mariadbd', [...data, socket, '--skip-networking'], { stdio: 'ignore' });
const stopped = once(server, 'exit');
try {
  execFileSync('mariadb-admin', [...client, '--wait=10', 'create', 'teslalogger'], { stdio: 'ignore' });
  execFileSync('mariadb', [...client, 'teslalogger'], { input: statementsOf(sampleTables()) + PROGRAMS });
  const flags = ['--single-transaction', '--routines', '--triggers', '--skip-dump-date'];
  await writeFile(target, gzipSync(execFileSync('mysqldump', [...client, ...flags, 'teslalogger'])));
} finally {
  server.kill();
  await stopped;
  await rm(folder, { recursive: true });
}
