import { describe, expect, it } from 'vitest';
import { moduleOf, sources } from './source.js';

const MOST_SQL_FILES = 45;

/** These define `query`, and hand on the statements of others. */
const CARRIERS = ['platform/database/database.ts', 'platform/database/sql.ts'];

const SIGNS_OF_SQL = [
  // A tRPC procedure's `query` begins its line, and a database's follows a name.
  /\w\s*\.query(One)?[<(](?!\(|async|[a-z]\w*\),)/,
  /\.execute(<.*>)?\(\s*['"`]/,
  /import \{[^}]*\b(raw|sql)\b[^}]*\} from '@mikro-orm/,
  /['"`(]\s*(select\s[^'"`]*\bfrom\s|insert into\s|delete from\s|update \w+( \w+)? set\s)/,
];

const withoutComments = (text: string) => text.replace(/^\s*(\/\/|\/?\*).*$/gm, '');
const holdsSql = (text: string) => SIGNS_OF_SQL.some((sign) => sign.test(withoutComments(text)));
const filesWithSql = [...sources].filter(([, text]) => holdsSql(text)).map(([file]) => file);

describe('SQL', () => {
  it('is recognised in every form', () => {
    const sql = [
      'await db.query(TEXT, [1])',
      'tx.queryOne<Row>(text)',
      "em.execute('vacuum')",
      "import { raw } from '@mikro-orm/postgresql';",
      'const A = `select id\n from drives`',
      "const B = 'update drives d set x = 1'",
    ];
    const other = [
      'procedure(meta)\n.query(({ ctx }) => 1)',
      '// select a from b',
      "'Select a car from the list'",
    ];
    expect([...sql, ...other].filter(holdsSql)).toEqual(sql);
  });

  it('stands only in files that say so, and in each of those', () => {
    const named = [...sources.keys()].filter((file) => file.endsWith('.sql.ts') || CARRIERS.includes(file));
    expect(filesWithSql).toEqual(named);
  });

  it('stands beside no procedure', () => {
    expect(filesWithSql.filter((file) => /\bprocedure(With)?\(/.test(sources.get(file) ?? ''))).toEqual([]);
  });

  it(`is in at most ${MOST_SQL_FILES} files`, () => {
    expect(filesWithSql.length).toBeLessThanOrEqual(MOST_SQL_FILES);
  });
});

const ownerOf = (file: string) => moduleOf(file) || (file.split('/')[0] as string);

/** By the name of the entity, and by that of its table. */
const owners = new Map(
  [...sources].flatMap(([file, text]) =>
    [...text.matchAll(/export const (\w+) = entity\('(\w+)'/g)].flatMap(([, entity, table]) => [
      [entity, ownerOf(file)],
      [table, ownerOf(file)],
    ]),
  ),
);

const WRITES = [
  /\.(?:insert|insertMany|update|nativeUpdate|nativeDelete|upsert|upsertMany|create)\(\s*(\w+Entity)\b/g,
  /\.qb\((\w+Entity)\)\s*\.(?:insert|update|delete)\(/g,
  /\b(?:insert into|delete from|update)\s+(\w+)/g,
];

const writesIn = (text: string) =>
  WRITES.flatMap((write) => [...withoutComments(text).matchAll(write)].map(([, name]) => name)).filter(
    (name) => owners.has(name),
  );

describe('a table', () => {
  it('is seen to be written in every form', () => {
    const text =
      'db.insert(TripEntity, a); em.qb(JobEntity).delete(); `update drives set`; em.find(UserEntity)';
    expect(writesIn(text)).toEqual(['TripEntity', 'JobEntity', 'drives']);
  });

  it('is written only by its owner', () => {
    const strays = [...sources].flatMap(([file, text]) =>
      writesIn(text)
        .filter((name) => owners.get(name) !== ownerOf(file))
        .map((name) => `${file} writes ${name}`),
    );
    expect(strays).toEqual([]);
  });
});
