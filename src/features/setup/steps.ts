import type { Facts, Install, Step } from './schema.js';

function step(name: Step['name'], done: boolean, possible = true): Step {
  if (done) return { name, state: 'done' };
  return { name, state: possible ? 'to_do' : 'waiting' };
}

function installSteps({ open, domain_ready, application, keys }: Install, staysOpen: boolean): Step[] {
  const { registered, client_id, has_secret } = application;
  // An install that works without sign-in, as on a private network, is not made to turn it on.
  const needsSignIn = !open || !(staysOpen || registered);
  return [
    ...(needsSignIn ? [step('sign_in', !open)] : []),
    step('domain', domain_ready, !(open && needsSignIn)),
    step('application', registered && client_id !== null && has_secret, domain_ready),
    ...(keys.sealed_by || !registered ? [step('sealing_key', keys.saved, keys.sealed_by !== null)] : []),
  ];
}

function carSteps({ cars, account_cars, streaming, install }: Facts): Step[] {
  // A driver of somebody else's cars has nothing to pair.
  if (account_cars > 0 && cars.length === 0 && !install) return [];
  const any = cars.length > 0;
  const paired = cars.every(({ pairing }) => pairing === 'paired' || pairing === 'not_needed');
  const answered = any && cars.every(({ stream }) => stream !== 'not_asked');
  const wanted = cars.filter(({ stream }) => stream !== 'stopped' && stream !== 'unable');
  const mayOpenPort = Boolean(install?.application.registered);
  const flowing = wanted.every(({ stream }) => stream === 'on' || stream === 'interrupted');
  const portIsFine = wanted.length === 0 || !streaming.port_problem;
  const heard = wanted.some((car) => car.heard);
  return [
    step(
      'pairing',
      any && paired,
      cars.some((car) => car.pairing_url),
    ),
    step('streaming', answered && flowing && portIsFine, (any && streaming.ready) || mayOpenPort),
    ...(any && wanted.length === 0
      ? []
      : [
          step(
            'signal',
            heard,
            wanted.some(({ stream }) => stream === 'on'),
          ),
        ]),
  ];
}

/** `staysOpen` says that the environment keeps sign-in off. */
export function stepsOf(facts: Facts, staysOpen: boolean): Step[] {
  const { way, install, link, account_cars, cars } = facts;
  const choice = install ? [step('way', way !== null)] : [];
  const linked = link.authenticated && link.missing_scopes.length === 0 && account_cars > 0;
  if (way === null) return choice;
  if (way === 'relay') {
    const signal = step(
      'signal',
      cars.some(({ heard }) => heard),
      linked,
    );
    return [...choice, step('relay', linked), ...(linked && cars.length === 0 ? [] : [signal])];
  }
  return [
    ...choice,
    ...(install ? installSteps(install, staysOpen || link.authenticated) : []),
    // A member can use a relay while the install has no application.
    step('account', linked, link.state !== 'not_configured' || !install),
    ...carSteps(facts),
  ];
}

/** An install that was set up by hand, and has its cars, is offered what it has done without. */
export function offerOnly(steps: Step[], { link, cars }: Facts, registeredHere: boolean): Step[] {
  if (!link.authenticated || link.relay || cars.length === 0) return steps;
  const spared = new Set<Step['name']>(['sealing_key']);
  // Tesla lists cars only to an application that is registered, here or elsewhere.
  if (!registeredHere) spared.add('domain').add('application');
  if (cars.every(({ stream }) => stream === 'not_asked')) spared.add('streaming').add('signal');
  return steps.flatMap(({ name, state }): Step[] => {
    if (state === 'done' || !spared.has(name)) return [{ name, state }];
    return state === 'waiting' ? [] : [{ name, state: 'optional' }];
  });
}
