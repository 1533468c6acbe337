import { Anchor, Badge, Button, Code, Group, Paper, Stack, Text } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import type { Output } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction } from '../../kit';
import { ModelText } from './ModelText';

export type ChatMessage = Pick<Output<'chatbot.history'>[number], 'role' | 'content' | 'calls' | 'proposals'>;

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Links come from the server's record of the calls, never from the model's text. */
function Calls({ calls }: Pick<ChatMessage, 'calls'>): ReactNode {
  if (calls.length === 0) return null;
  const links = new Map(calls.flatMap((call) => call.links).map((link) => [`${link.kind} ${link.id}`, link]));
  return (
    <>
      <Group gap="sm">
        {[...links].map(([label, { path }]) => (
          <Anchor key={label} component={Link} href={path} size="sm" underline="always">
            {capitalised(label)}
          </Anchor>
        ))}
      </Group>
      <details>
        <Text component="summary" size="sm" c="dimmed">
          {calls.length === 1 ? '1 call' : `${calls.length} calls`} behind this answer
        </Text>
        <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {calls
            .map(
              ({ tool, args, error }) =>
                `${tool} ${JSON.stringify(args)}${error ? `\n  Failed: ${error}` : ''}`,
            )
            .join('\n')}
        </Code>
      </details>
    </>
  );
}

function Proposal({ proposal }: { proposal: ChatMessage['proposals'][number] }): ReactNode {
  const confirm = useAction('chatbot.confirm', { timeoutMs: 120_000 });
  const reject = useAction('chatbot.reject');
  const queries = useQueryClient();
  // A refusal may mean that it has failed or expired.
  const onError = () => queries.invalidateQueries({ queryKey: ['chatbot.history'] });
  const input = { id: proposal.id };
  return (
    <Paper withBorder p="sm">
      <Stack gap="xs">
        <Group gap="xs">
          <Text fw={600}>{proposal.description}</Text>
          <Badge variant="default">{proposal.status}</Badge>
        </Group>
        <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {JSON.stringify(proposal.args, null, 2)}
        </Code>
        {proposal.error && <Text size="sm">{proposal.error}</Text>}
        {proposal.status === 'pending' && (
          <Group gap="xs">
            <Button
              size="xs"
              color={proposal.destructive ? 'red' : undefined}
              loading={confirm.isPending}
              onClick={() => confirm.mutate(input, { onError })}
            >
              Confirm
            </Button>
            <Button
              size="xs"
              variant="default"
              disabled={confirm.isPending}
              onClick={() => reject.mutate(input, { onError })}
            >
              Reject
            </Button>
          </Group>
        )}
      </Stack>
    </Paper>
  );
}

export function Turn({ message }: { message: ChatMessage }): ReactNode {
  return (
    <Stack gap={6}>
      <Text size="xs" fw={600} c="dimmed" tt="uppercase">
        {message.role === 'user' ? 'You' : 'Helix'}
      </Text>
      <ModelText>{message.content}</ModelText>
      <Calls calls={message.calls} />
      {message.proposals.map((proposal) => (
        <Proposal key={proposal.id} proposal={proposal} />
      ))}
    </Stack>
  );
}
