import {
  Alert,
  Anchor,
  Button,
  Checkbox,
  Group,
  List,
  Radio,
  SimpleGrid,
  Stack,
  TextInput,
} from '@mantine/core';
import type { HttpsStatus } from '@voltrail/client';
import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { parseNumber, useAction } from '../../kit';
import { FIXED } from './parts';

type Props = { status: HttpsStatus };
type Choice = HttpsStatus['from_environment'][number];

const DOMAIN = /^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z]{2,}$/;

/** People paste an address from their browser. */
function domainIn(typed: string): string {
  return typed
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\//, '')
    .replace(/\.?(\/.*)?$/, '');
}

function portIn(typed: string): number | undefined {
  const port = parseNumber(typed) ?? 0;
  return Number.isInteger(port) && port >= 1 && port <= 65_535 ? port : undefined;
}

export function Directions({
  status,
  domain,
  builtIn,
}: Props & { domain: string; builtIn: boolean }): ReactNode {
  const { http, https } = status;
  const local = http.port === 80 && https.port === 443 ? '' : `'s ports ${http.port} and ${https.port}`;
  const name = <b>{domain || 'your domain'}</b>;
  return (
    <List type="ordered" size="sm" spacing={4} pr="md">
      {builtIn ? (
        <>
          <List.Item>
            Where you manage the domain, add a DNS record of type A for {name} with this server's public
            address. Add one of type AAAA only if IPv6 reaches the server too.
          </List.Item>
          <List.Item>
            In your router or firewall, forward ports <b>80</b> and <b>443</b> to this server{local}. Port 80
            stays open, for renewals.
          </List.Item>
        </>
      ) : (
        <List.Item>
          Have your proxy or tunnel serve {name} over HTTPS on port <b>443</b>, and pass everything on to
          Voltrail, with WebSockets and the domain's name.
        </List.Item>
      )}
      <List.Item>
        For live data, forward port <b>{status.stream_port}</b> straight to this server. Cars cannot stream
        through a web proxy.
      </List.Item>
    </List>
  );
}

export function DomainForm({ status, onDone }: Props & { onDone: () => void }): ReactNode {
  const configure = useAction('https.configure');
  const isFixed = (choice: Choice): boolean => status.from_environment.includes(choice);
  const lockOf = (choice: Choice) =>
    isFixed(choice) ? { readOnly: true, variant: 'filled', description: FIXED } : {};
  const [typed, setTyped] = useState(status.domain ?? '');
  const [builtIn, setBuiltIn] = useState(
    status.built_in || (!isFixed('built_in') && (!status.domain || isFixed('domain'))),
  );
  const [email, setEmail] = useState(status.email ?? '');
  const [agreed, setAgreed] = useState(status.built_in);
  const [ports, setPorts] = useState({
    http: String(status.http.port),
    https: String(status.https.port),
  });
  const [showsPorts, setShowsPorts] = useState(status.problem?.cause === 'local_port');
  const [tried, setTried] = useState(false);
  const domain = domainIn(typed);
  const { name, terms_url } = status.authority;
  const portOf = (which: 'http' | 'https') => (isFixed(`${which}_port`) ? undefined : portIn(ports[which]));
  // A port that is left as it was is not checked: 0 lets the system choose.
  const isBadPort = (which: 'http' | 'https') =>
    ports[which] !== String(status[which].port) && portIn(ports[which]) === undefined;

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    setTried(true);
    if (!DOMAIN.test(domain) || (builtIn && (!agreed || isBadPort('http') || isBadPort('https')))) return;
    const own = {
      agree_to_terms: agreed,
      email: email.trim() || null,
      http_port: portOf('http'),
      https_port: portOf('https'),
    };
    configure.mutate({ domain, built_in: builtIn, ...(builtIn && own) }, { onSuccess: onDone });
  }

  return (
    <form onSubmit={submit} noValidate>
      <Stack gap="sm">
        <TextInput
          label="Domain"
          description="A name of your own, where Tesla and your cars can reach this server"
          placeholder="cars.example.com"
          inputMode="url"
          autoCapitalize="none"
          value={typed}
          error={tried && !DOMAIN.test(domain) && 'Enter a name such as cars.example.com'}
          onChange={(event) => setTyped(event.currentTarget.value)}
          {...lockOf('domain')}
        />
        <Radio.Group
          label="Who provides HTTPS?"
          description={isFixed('built_in') && FIXED}
          value={builtIn ? 'voltrail' : 'own'}
          onChange={(value) => setBuiltIn(value === 'voltrail')}
        >
          <Stack gap="xs" mt="xs">
            <Radio
              value="voltrail"
              label="Voltrail gets and renews a certificate"
              disabled={isFixed('built_in')}
            />
            <Radio value="own" label="My own proxy or tunnel" disabled={isFixed('built_in')} />
          </Stack>
        </Radio.Group>
        {status.open_mode && (
          <Alert color="orange" p="xs">
            Turn on sign-in first. Without it, anybody who finds the domain could see and command your cars.
          </Alert>
        )}
        <Directions status={status} domain={domain} builtIn={builtIn} />
        {builtIn && (
          <>
            <TextInput
              label="E-mail (optional)"
              description="Given only to the certificate authority"
              type="email"
              value={email}
              onChange={(event) => setEmail(event.currentTarget.value)}
              {...lockOf('email')}
            />
            {showsPorts ? (
              <SimpleGrid cols={{ base: 1, sm: 2 }}>
                {(['http', 'https'] as const).map((which) => (
                  <TextInput
                    key={which}
                    label={`Local port for ${which.toUpperCase()}`}
                    description={`Your router forwards port ${which === 'http' ? '80 here. Try 8081' : '443 here. Try 8443'}`}
                    inputMode="numeric"
                    value={ports[which]}
                    error={tried && isBadPort(which) && 'Enter a whole number from 1 to 65535'}
                    onChange={(event) => setPorts({ ...ports, [which]: event.currentTarget.value })}
                    {...lockOf(`${which}_port`)}
                  />
                ))}
              </SimpleGrid>
            ) : (
              <Anchor
                component="button"
                type="button"
                size="sm"
                ta="left"
                onClick={() => setShowsPorts(true)}
              >
                Voltrail listens on ports {ports.http} and {ports.https}. Use others
              </Anchor>
            )}
            <Checkbox
              label={
                <>
                  I agree to the terms of{' '}
                  {terms_url ? (
                    <Anchor href={terms_url} target="_blank" rel="noreferrer" underline="always" inherit>
                      {name}
                    </Anchor>
                  ) : (
                    name
                  )}
                  , which issues the certificate and lists the domain in public logs
                </>
              }
              checked={agreed}
              error={tried && !agreed && 'The certificate needs your agreement'}
              onChange={(event) => setAgreed(event.currentTarget.checked)}
            />
          </>
        )}
        {status.state === 'ready' && (!builtIn || domain !== status.domain) && (
          <Alert color="orange" p="xs">
            Voltrail will stop serving {status.url} at once.
            {domain !== status.domain &&
              ' Passkeys, the Tesla application and paired cars are tied to that name.'}
          </Alert>
        )}
        <Group justify="flex-end">
          {status.domain && (
            <Button variant="default" onClick={onDone}>
              Cancel
            </Button>
          )}
          <Button type="submit" loading={configure.isPending} disabled={builtIn && status.open_mode}>
            {builtIn && status.state !== 'ready' ? 'Get a certificate' : 'Save domain'}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
