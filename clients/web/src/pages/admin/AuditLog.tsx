import {
  Badge,
  Button,
  NativeSelect,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
  UnstyledButton,
} from '@mantine/core';
import type { AuditEntry, AuditOutcome } from '@voltrail/client';
import { chosenIn, optionsOf, PagedTable, Panel, sentence, useFormat, useParam } from '../../kit';

const OUTCOMES = optionsOf<AuditOutcome>({ succeeded: 'Done', failed: 'Failed', refused: 'Refused' });
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** Any other code reads well enough as it is spelt. */
const CAUSES: Record<string, string> = {
  MISSING_IDENTITY: 'Not signed in',
  AUTH_MODE_OPEN: 'Sign-in was off',
  ADMIN_REQUIRED: 'Only for admins',
  READ_ONLY_ROLE: 'Viewers may only read',
  FORBIDDEN: 'Not theirs to use',
  BAD_REQUEST: 'A value was not valid',
  WRONG_CREDENTIALS: 'Wrong name or password',
  LINK_INVALID: 'The link was unknown, used or expired',
  SUDO_REQUIRED: 'A two-factor code was asked for',
  TOTP_REQUIRED: 'A two-factor code was asked for',
};

function who({ actor, impersonator, api_key_id, api_key_name }: AuditEntry): string {
  if (impersonator) return `${impersonator}, acting as ${actor}`;
  const name = actor ?? 'Someone not signed in';
  if (api_key_id === null) return name;
  return `${name}, with ${api_key_name ? `the key “${api_key_name}”` : 'a key that is now deleted'}`;
}

function Deed({ entry, onPick }: { entry: AuditEntry; onPick(): void }) {
  const format = useFormat();
  const { summary, facts, reason, count, outcome, error_code } = entry;
  return (
    <Stack gap={2} align="flex-start" style={{ overflowWrap: 'anywhere' }}>
      <Text size="sm" hiddenFrom="sm">
        {who(entry)}{' '}
        <Text span size="xs" c="dimmed">
          · {format.dateTime(entry.timestamp)}
        </Text>
      </Text>
      <UnstyledButton fz="sm" fw={600} mih={24} title="Show only entries like this" onClick={onPick}>
        {summary}
        {count > 1 && ` (${format.number(count)} times)`}
      </UnstyledButton>
      {facts.map(({ label, value }) => (
        <Text key={label + value} size="sm">
          <Text span inherit c="dimmed">
            {label}:
          </Text>{' '}
          {TIMESTAMP.test(value) && Date.parse(value) ? format.dateTime(value) : value}
        </Text>
      ))}
      {reason && <Text size="sm">Reason: “{reason}”</Text>}
      {outcome !== 'succeeded' && (
        <Text size="sm" component="div">
          <Badge color={outcome === 'refused' ? 'red' : 'orange'} size="sm" mr={6}>
            {outcome}
          </Badge>
          {error_code && (CAUSES[error_code] ?? sentence(error_code.toLowerCase()))}
        </Text>
      )}
    </Stack>
  );
}

export function AuditLog({ everyone }: { everyone: boolean }) {
  const format = useFormat();
  const [actor, setActor] = useParam('actor');
  const [action, setAction] = useParam('action');
  const [outcomeParam, setOutcome] = useParam('outcome');
  const outcome = chosenIn(OUTCOMES, outcomeParam);
  const filter = {
    ...(everyone && actor && { actor }),
    ...(action && { action }),
    ...(outcome && { outcome }),
  };
  return (
    <Panel
      title={everyone ? 'All activity' : 'Your activity'}
      actions={
        action && (
          <Button size="xs" variant="light" onClick={() => setAction(null)}>
            Show every kind
          </Button>
        )
      }
    >
      <SimpleGrid cols={{ base: 2, sm: 3 }}>
        {everyone && (
          <TextInput
            label="Done by"
            placeholder="Anyone"
            autoCapitalize="none"
            value={actor}
            onChange={(event) => setActor(event.currentTarget.value)}
          />
        )}
        <NativeSelect
          label="Outcome"
          data={[{ value: '', label: 'Any' }, ...OUTCOMES]}
          value={outcome ?? ''}
          onChange={(event) => setOutcome(event.currentTarget.value)}
        />
      </SimpleGrid>
      <PagedTable
        label="Audit log"
        path="audit.list"
        filter={filter}
        empty="No entries match."
        columns={[
          { title: 'When', wide: true, cell: (entry) => format.dateTime(entry.timestamp) },
          { title: 'Who', wide: true, cell: who },
          { title: 'What', cell: (entry) => <Deed entry={entry} onPick={() => setAction(entry.action)} /> },
          { title: 'From', wide: true, cell: (entry) => entry.address ?? '–' },
        ]}
      />
    </Panel>
  );
}
