import { Loader, Menu, UnstyledButton } from '@mantine/core';
import { ChevronDown, Fan, Lock, LockOpen, type LucideIcon, Shield, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { commandTitle } from './command-words';
import type { Remote } from './remote';

type Position = [isOn: boolean, words: string];

interface Kind {
  label: string;
  field: string;
  /** Each pair is for off, then on. */
  icons: [LucideIcon, LucideIcon];
  commands: [string, string];
  changing: [string, string];
  /** By the reading's value. Any other is unknown. */
  positions: Record<string, Position>;
}

const ON: Position = [true, 'On'];
const OFF: Position = [false, 'Off'];
const TURNING: Kind['changing'] = ['Stopping…', 'Starting…'];

const KINDS: Kind[] = [
  {
    label: 'Lock',
    field: 'Locked',
    icons: [LockOpen, Lock],
    commands: ['unlock', 'lock'],
    changing: ['Unlocking…', 'Locking…'],
    positions: { true: [true, 'Locked'], false: [false, 'Unlocked'] },
  },
  {
    label: 'Climate',
    field: 'HvacPower',
    icons: [Fan, Fan],
    commands: ['climate_off', 'climate_on'],
    changing: TURNING,
    positions: { Off: OFF, On: ON, Precondition: ON, OverheatProtect: [true, 'Cooling'] },
  },
  {
    label: 'Charging',
    field: 'DetailedChargeState',
    icons: [Zap, Zap],
    commands: ['charge_stop', 'charge_start'],
    changing: TURNING,
    positions: {
      Charging: ON,
      Starting: ON,
      Stopped: OFF,
      Complete: [false, 'Complete'],
      NoPower: [false, 'No power'],
      Disconnected: [false, 'Unplugged'],
    },
  },
  {
    label: 'Sentry',
    field: 'SentryMode',
    icons: [Shield, Shield],
    commands: ['sentry_off', 'sentry_on'],
    changing: TURNING,
    positions: { Off: OFF, Idle: ON, Armed: ON, Quiet: ON, Aware: [true, 'Alerted'], Panic: [true, 'Alarm'] },
  },
];

function CarSwitch({ kind, remote }: { kind: Kind; remote: Remote }): ReactNode {
  const { label, field, icons, commands, changing, positions } = kind;
  const isPending = remote.pending.has(field);
  const value = isPending ? remote.pending.get(field) : remote.live[field]?.value;
  const [isOn, words = 'Unknown'] = positions[String(value)] ?? [];
  const Icon = icons[isOn === false ? 0 : 1];
  const tile = { className: 'car-card car-switch', 'data-on': isOn || undefined };
  const stateId = `car-${field}`;
  const face = (
    <>
      <span className="car-icon">
        {isPending ? <Loader size={16} color="currentColor" /> : <Icon size={20} />}
      </span>
      <span className="car-words">
        <b>{label}</b> <span id={stateId}>{isPending ? changing[isOn ? 1 : 0] : words}</span>
      </span>
    </>
  );
  if (!remote.mayCommand) return <div {...tile}>{face}</div>;
  // A switch has no third position, and a guess could unlock the car.
  if (isOn === undefined)
    return (
      <Menu width="target">
        <Menu.Target>
          <UnstyledButton {...tile}>
            {face}
            <ChevronDown size={18} />
          </UnstyledButton>
        </Menu.Target>
        <Menu.Dropdown>
          {[commands[1], commands[0]].map((name) => (
            <Menu.Item key={name} onClick={() => remote.send({ name })}>
              {commandTitle(name)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    );
  return (
    <UnstyledButton
      {...tile}
      role="switch"
      aria-label={label}
      aria-describedby={stateId}
      aria-checked={isOn}
      aria-busy={isPending}
      onClick={() => isPending || remote.send({ name: commands[isOn ? 0 : 1] })}
    >
      {face}
      <span className="car-toggle" />
    </UnstyledButton>
  );
}

export function Switches({ remote }: { remote: Remote }): ReactNode {
  return (
    <section className="car-switches" aria-label="Lock, climate, charging and Sentry">
      {KINDS.map((kind) => (
        <CarSwitch key={kind.label} kind={kind} remote={remote} />
      ))}
    </section>
  );
}
