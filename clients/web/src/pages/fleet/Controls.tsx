import { Button, Modal, NavLink, SimpleGrid, Stack } from '@mantine/core';
import type { CommandInfo } from '@voltrail/client';
import { AirVent, AppWindow, Lightbulb, Megaphone, PackageOpen, Plug, Snowflake, Truck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Empty, Form, Loaded, Panel, SearchBox, useApi } from '../../kit';
import { findCommands, paramFields, paramsInput } from './command-form';
import { commandTitle } from './command-words';
import { RemoteNotice } from './RemoteNotice';
import type { Remote } from './remote';

const SHORTCUTS = Object.entries({
  frunk_open: PackageOpen,
  trunk_open: Truck,
  open_charge_port: Plug,
  vent_windows: AirVent,
  close_windows: AppWindow,
  preconditioning_max: Snowflake,
  flash_lights: Lightbulb,
  honk_horn: Megaphone,
});

/** Schedules have a tab of their own. */
const SCHEDULES = /^(add|remove)_\w+_schedule$/;

function Commands({ commands, remote }: { commands: CommandInfo[]; remote: Remote }): ReactNode {
  const [text, setText] = useState('');
  const [showsAll, showAll] = useState(false);
  const [chosen, choose] = useState<CommandInfo | null>(null);
  const found = findCommands(commands, text).filter(({ name }) => !SCHEDULES.test(name));
  const isUnderWay = (name: string): boolean => remote.underWay.some(({ command }) => command === name);

  function pick(command: CommandInfo): void {
    if (isUnderWay(command.name)) return;
    const asksForMore = paramFields(command).some(({ name }) => !/^(manual_override|lat|lon)$/.test(name));
    if (asksForMore || command.params_schema.required) choose(command);
    else void remote.send(command, {}, 'list');
  }

  return (
    <Stack gap="sm">
      <SearchBox label="Find a command" placeholder="Find a command" value={text} onChange={setText} />
      <RemoteNotice remote={remote} from="list" />
      {text.trim() || showsAll ? (
        <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing={0} mah={360} style={{ overflowY: 'auto' }}>
          {found.map((command) => (
            <NavLink
              key={command.name}
              component="button"
              label={commandTitle(command.name)}
              onClick={() => pick(command)}
            />
          ))}
        </SimpleGrid>
      ) : (
        <>
          <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs">
            {SHORTCUTS.map(([name, Icon]) => (
              <Button
                key={name}
                variant="default"
                h={44}
                px="sm"
                fw={500}
                justify="flex-start"
                styles={{ label: { whiteSpace: 'normal', textAlign: 'left' } }}
                leftSection={<Icon size={18} />}
                loading={isUnderWay(name)}
                onClick={() => remote.send({ name }, {}, 'list')}
              >
                {commandTitle(name)}
              </Button>
            ))}
          </SimpleGrid>
          <Button variant="subtle" onClick={() => showAll(true)}>
            Show all commands
          </Button>
        </>
      )}
      {found.length === 0 && <Empty>No command matches.</Empty>}
      {chosen && (
        <Modal opened centered title={commandTitle(chosen.name)} onClose={() => choose(null)}>
          <Form
            fields={paramFields(chosen)}
            submitLabel="Send"
            onSubmit={async (values) => {
              void remote.send(chosen, paramsInput(chosen, values), 'list');
              choose(null);
            }}
          />
        </Modal>
      )}
    </Stack>
  );
}

export function Controls({ remote }: { remote: Remote }): ReactNode {
  const catalogue = useApi('commands.list', {});
  return (
    <Panel title="More controls">
      <Loaded query={catalogue}>{(commands) => <Commands commands={commands} remote={remote} />}</Loaded>
    </Panel>
  );
}
