import { Button, Group, Stack, Text } from '@mantine/core';
import type { SetupApplication } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { ConfirmButton, type Fields, Form, messageOf, ToPaste, useAction } from '../../kit';
import type { Chores } from './chores';
import { FIXED, Note, Outside, type StepProps, Waiting } from './parts';

type Props = { application: SetupApplication; chores: Chores };

const SCOPES = ['Vehicle Information', 'Vehicle Location', 'Vehicle Commands', 'Vehicle Charging Management'];

function Values({ application }: Pick<Props, 'application'>): ReactNode {
  const { origins, redirect_uri, from_environment, china } = application;
  const site = china ? 'developer.tesla.cn' : 'developer.tesla.com';
  return (
    <>
      <Text size="sm">
        At <Outside href={`https://${site}`}>{site}</Outside>, create an application, under a name that nobody
        else has, with these values.
      </Text>
      <ToPaste label="OAuth grant type" value="Authorization Code and Machine-to-Machine" />
      {origins.map((origin) => (
        <ToPaste key={origin} label="Allowed origin URL" value={origin} />
      ))}
      <ToPaste
        label="Allowed redirect URI"
        value={redirect_uri}
        hint={from_environment.includes('redirect_uri') ? FIXED : undefined}
      />
      <ToPaste label="Scopes to tick" value={SCOPES.join('\n')} />
      <Text size="sm">
        Under billing, add a payment method and a limit above zero. Tesla then shows a client ID and a secret.
      </Text>
    </>
  );
}

function Credentials({ application, chores, onDone }: Props & { onDone: () => void }): ReactNode {
  const save = useAction('setup.saveApplication', { quiet: true });
  const { from_environment: fixed, client_id, has_secret, china } = application;
  const fields = [
    {
      name: 'client_id',
      label: 'Client ID',
      type: 'text',
      required: true,
      when: () => !fixed.includes('client_id'),
    },
    {
      name: 'client_secret',
      label: 'Client secret',
      type: 'password',
      required: !has_secret,
      hint: has_secret ? 'Leave empty to keep the stored one' : 'It is sealed, and never shown again',
      when: () => !fixed.includes('client_secret'),
    },
    {
      name: 'china',
      label: 'My Tesla account is in mainland China',
      type: 'switch',
      when: () => !fixed.includes('region'),
    },
  ] as const satisfies Fields;
  return (
    <Form
      fields={fields}
      initial={{ client_id: client_id ?? undefined, china }}
      submitLabel="Check with Tesla"
      onSubmit={async (values) => {
        await save.mutateAsync(values);
        chores.register.mutate({});
        onDone();
      }}
    />
  );
}

function Registration({ application, chores: { register } }: Props): ReactNode {
  if (register.isPending) return <Waiting>Tesla is fetching Voltrail's key from your domain…</Waiting>;
  if (application.registered && !register.error)
    return <Note color="teal">Tesla knows this server as {application.domain}.</Note>;
  return (
    <Note color={register.error ? 'red' : 'orange'} title="Tesla does not know this server yet">
      <Stack gap="xs" align="flex-start">
        {register.error ? messageOf(register.error) : 'Its domain or its key is new to Tesla.'}
        <Button variant="default" onClick={() => register.mutate({})}>
          {register.error ? 'Try again' : 'Tell Tesla'}
        </Button>
      </Stack>
    </Note>
  );
}

function ReplaceKey({ chores }: Pick<Props, 'chores'>): ReactNode {
  const generate = useAction('partner.generateKey', { success: 'Key replaced' });
  return (
    <ConfirmButton
      danger
      question="Replace the key to your cars? Do this only if it is lost or stolen: you must pair every car again."
      loading={generate.isPending}
      onConfirm={() => generate.mutate({ overwrite: true }, { onSuccess: () => chores.register.mutate({}) })}
    >
      Replace key
    </ConfirmButton>
  );
}

export function ApplicationStep({ status: { install }, chores }: StepProps): ReactNode {
  const [editing, setEditing] = useState(false);
  if (!install) return null;
  const { application, keys } = install;
  const { client_id, has_secret, from_environment: fixed } = application;
  const isKnown = client_id !== null && has_secret;
  const fixedParts = [
    fixed.includes('client_id') && 'client ID',
    fixed.includes('client_secret') && 'secret',
  ];
  return (
    <>
      <Values application={application} />
      {fixedParts.some(Boolean) && (
        <Note color="gray">
          The server's environment has fixed the {fixedParts.filter(Boolean).join(' and the ')}. What it sets
          cannot be changed here.
        </Note>
      )}
      {!isKnown || editing ? (
        <Credentials application={application} chores={chores} onDone={() => setEditing(false)} />
      ) : (
        <>
          <Text size="sm">
            Client ID: <b>{client_id}</b>
          </Text>
          <Registration application={application} chores={chores} />
          <Group gap="xs">
            {!fixedParts.every(Boolean) && (
              <Button size="xs" variant="default" onClick={() => setEditing(true)}>
                Change ID or secret
              </Button>
            )}
            {(application.registered || keys.can_sign === false) && !fixed.includes('key') && (
              <ReplaceKey chores={chores} />
            )}
          </Group>
        </>
      )}
    </>
  );
}
