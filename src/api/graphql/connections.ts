import type { PageInfo as Page } from '../../platform/procedure/index.js';
import type { Values } from './arguments.js';
import type { CallField } from './calls.js';
import { type Field, type NamedShape, type ObjectShape, type Shape, scalar } from './shapes.js';

const required = { nullable: false, optional: false };
const listOf = (shape: Shape): Shape => ({ kind: 'list', item: { ...required, shape } });

function field(name: string, shape: Shape, description: string, more: Partial<Field> = {}): Field {
  return { ...required, key: name, name, shape, description, ...more };
}

/** The type of this name, which is added to the others at its first use. */
function objectType(types: NamedShape[], name: string, description: string, fields: Field[]): ObjectShape {
  const known = types.find((type) => type.name === name && type.description === description);
  if (known) return known as ObjectShape;
  const type: ObjectShape = { kind: 'object', name, declared: true, description, fields };
  types.push(type);
  return type;
}

function connectionType(types: NamedShape[], node: ObjectShape): ObjectShape {
  const pageInfo = objectType(types, 'PageInfo', 'Where a page lies in its list', [
    field('hasNextPage', scalar('Boolean'), 'More rows follow this page'),
    field('hasPreviousPage', scalar('Boolean'), 'This page was asked for with `after`'),
    field('startCursor', scalar('String'), "The first row's cursor", { nullable: true }),
    field('endCursor', scalar('String'), 'Send it as `after` for the next page', { nullable: true }),
  ]);
  const edge = objectType(types, `${node.name}Edge`, `One \`${node.name}\`, with its place in a list`, [
    field('cursor', scalar('String'), 'Send it as `after` for the rows that follow this one'),
    field('node', node, 'The row'),
  ]);
  return objectType(types, `${node.name}Connection`, `A page of a list of \`${node.name}\``, [
    field('edges', listOf(edge), 'The rows, each with its cursor'),
    field('nodes', listOf(node), 'The rows'),
    field('pageInfo', pageInfo, 'How to go on'),
    field('totalCount', scalar('Int'), 'How many rows the filters match, on all pages', {
      read: ({ page }) => (page as Page).count(),
      costly: true,
    }),
  ]);
}

/** A paged list's twin as a Relay connection, or nothing for any other field. */
export function connectionField(types: NamedShape[], list: CallField): CallField[] {
  const { shape } = list.result;
  const paged = list.procedure.meta.paged && list.args.some(({ key }) => key === 'after');
  if (!paged || shape.kind !== 'list' || shape.item.shape.kind !== 'object') return [];
  const connection: CallField = {
    ...list,
    name: `${list.name}Connection`,
    args: list.args
      .filter(({ key }) => key !== 'offset')
      .map((arg) => (arg.key === 'limit' ? { ...arg, name: 'first' } : arg)),
    result: { ...list.result, shape: connectionType(types, shape.item.shape) },
    async call(parent, { first, ...args }, ctx, info) {
      const page = {} as Page;
      const nodes = (await list.call(parent, { ...args, limit: first }, { ...ctx, page }, info)) as Values[];
      if (!nodes) return null;
      const { cursors, next } = page;
      return {
        page,
        nodes,
        edges: nodes.map((node, index) => ({ node, cursor: cursors[index] })),
        pageInfo: {
          hasNextPage: next !== null,
          hasPreviousPage: Boolean(args.after),
          startCursor: cursors[0],
          endCursor: cursors.at(-1),
        },
      };
    },
  };
  return [connection];
}
