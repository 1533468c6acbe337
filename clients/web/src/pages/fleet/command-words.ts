// Commands as an owner calls them.

/** A title, then other words by which an owner may search for it. */
const TITLES: Record<string, [title: string, also?: string]> = {
  wake: ['Wake the car'],
  lock: ['Lock', 'doors'],
  unlock: ['Unlock', 'doors open'],
  set_sentry_mode: ['Switch Sentry', 'mode camera alarm'],
  sentry_on: ['Turn Sentry on', 'mode camera alarm'],
  sentry_off: ['Turn Sentry off', 'mode camera alarm'],
  speed_limit_on: ['Turn the speed limit on'],
  speed_limit_off: ['Turn the speed limit off'],
  speed_limit_set_limit: ['Set the speed limit'],
  speed_limit_clear_pin: ["Clear the speed limit's PIN"],
  speed_limit_clear_pin_admin: ['Clear a forgotten speed limit PIN'],
  guest_mode_on: ['Turn guest mode on'],
  guest_mode_off: ['Turn guest mode off'],
  erase_user_data: ["Erase the car's user data", 'delete wipe'],
  valet_on: ['Turn valet mode on'],
  valet_off: ['Turn valet mode off'],
  set_valet_mode: ['Switch valet mode'],
  reset_valet_pin: ['Reset the valet PIN'],
  set_pin_to_drive: ['Switch PIN to Drive'],
  reset_pin_to_drive_pin: ['Reset PIN to Drive'],
  clear_pin_to_drive_admin: ['Clear a forgotten PIN to Drive'],
  parental_controls_activate: ['Turn parental controls on', 'child'],
  parental_controls_deactivate: ['Turn parental controls off', 'child'],
  parental_controls_enable_setting: ['Change a parental restriction', 'child'],
  parental_controls_set_speed_limit: ['Set the parental speed limit', 'child'],
  parental_controls_clear_pin_admin: ['Clear a forgotten parental PIN', 'child'],
  climate_on: ['Turn climate on', 'temperature heating cooling warm air conditioning precondition a/c'],
  climate_off: ['Turn climate off', 'temperature heating cooling air conditioning a/c'],
  set_temps: ['Set the temperature', 'cabin degrees heating cooling warm'],
  seat_heater: ['Heat a seat', 'heater heating warm'],
  seat_cooler: ['Cool a seat', 'cooling ventilation'],
  auto_seat_climate: ['Switch automatic seat climate', 'heating cooling'],
  steering_wheel_heat: ['Heat the steering wheel', 'heater heating warm'],
  steering_wheel_level: ["Set the steering wheel's heat", 'heater heating warm'],
  auto_steering_heat: ['Switch automatic steering wheel heat', 'heater heating'],
  bioweapon_on: ['Turn Bioweapon Defense on', 'air filter'],
  bioweapon_off: ['Turn Bioweapon Defense off', 'air filter'],
  cop_on: ['Turn overheat protection on', 'cabin'],
  cop_fan_only: ['Run overheat protection by fan only', 'cabin'],
  cop_off: ['Turn overheat protection off', 'cabin'],
  set_cop_temp: ["Set overheat protection's temperature", 'cabin'],
  climate_keeper_off: ['End Keep, Dog or Camp mode', 'climate off'],
  climate_keeper_on: ['Keep the climate on', 'temperature'],
  dog_mode: ['Turn Dog mode on', 'pet'],
  camp_mode: ['Turn Camp mode on', 'camping sleep'],
  preconditioning_max: ['Defrost', 'ice snow windscreen windshield precondition'],
  preconditioning_reset: ['Stop defrosting', 'precondition'],
  open_charge_port: ['Open the charge port', 'flap unlock cable plug'],
  close_charge_port: ['Close the charge port', 'flap'],
  charge_start: ['Start charging', 'charge battery'],
  charge_stop: ['Stop charging', 'charge battery'],
  set_charge_limit: ['Set the charge limit', 'battery percent'],
  set_charging_amps: ['Set the charging current', 'charge amps amperes speed'],
  charge_max_range: ['Set the charge limit to full', 'battery maximum range trip'],
  charge_standard: ['Set the charge limit to standard', 'battery daily'],
  set_low_power_mode: ['Switch low power mode'],
  keep_accessory_power_mode: ['Keep accessories powered', 'usb outlet'],
  frunk_open: ['Open the frunk', 'front trunk bonnet hood'],
  actuate_trunk: ['Open or close a trunk', 'boot tailgate'],
  trunk_open: ['Open the trunk', 'boot tailgate'],
  open_tonneau: ['Open the tonneau', 'cover'],
  close_tonneau: ['Close the tonneau', 'cover'],
  stop_tonneau: ['Stop the tonneau', 'cover'],
  honk_horn: ['Honk', 'horn find'],
  flash_lights: ['Flash the lights', 'headlights find'],
  boombox_fart: ['Play a fart', 'sound'],
  boombox_ping: ['Play a ping', 'sound find'],
  remote_boombox: ['Play a sound outside'],
  vent_windows: ['Vent the windows', 'open air'],
  close_windows: ['Close the windows'],
  sunroof_vent: ['Vent the sunroof', 'open air'],
  sunroof_close: ['Close the sunroof'],
  sunroof_stop: ['Stop the sunroof'],
  trigger_homelink: ['Open or close the garage', 'door gate'],
  remote_start_drive: ['Allow driving without a key', 'keyless'],
  media_toggle_playback: ['Play or pause', 'music'],
  media_next_track: ['Play the next track', 'music song skip'],
  media_prev_track: ['Play the previous track', 'music song'],
  media_next_fav: ['Play the next favourite', 'music radio favorite'],
  media_prev_fav: ['Play the previous favourite', 'music radio favorite'],
  media_volume_up: ['Turn the volume up', 'music louder'],
  media_volume_down: ['Turn the volume down', 'music quieter'],
  adjust_volume: ['Set the volume', 'music'],
  set_scheduled_departure: ['Schedule a departure (older software)'],
  set_scheduled_charging: ['Schedule charging (older software)'],
  add_charge_schedule: ['Add a charging schedule'],
  remove_charge_schedule: ['Remove a charging schedule'],
  add_precondition_schedule: ['Add a preconditioning schedule'],
  remove_precondition_schedule: ['Remove a preconditioning schedule'],
  navigation_request: ['Navigate to an address', 'destination route directions'],
  navigation_gps_request: ['Navigate to coordinates', 'destination route gps'],
  navigation_sc_request: ['Navigate to a Supercharger', 'destination route'],
  schedule_software_update: ['Install the update', 'firmware'],
  cancel_software_update: ['Cancel the update', 'firmware'],
  set_vehicle_name: ['Rename the car'],
};

/** The API's second names for a command, which are offered only once. */
const ALIASES: Record<string, string> = {
  wake_up: 'wake',
  charge_port_open: 'open_charge_port',
  charge_port_close: 'close_charge_port',
  actuate_frunk: 'frunk_open',
  frunk: 'frunk_open',
  honk: 'honk_horn',
  flash: 'flash_lights',
};

export const mainName = (command: string): string => ALIASES[command] ?? command;

export function commandTitle(command: string): string {
  return TITLES[mainName(command)]?.[0] ?? command.replaceAll('_', ' ');
}

export const searchWords = (command: string): string => TITLES[command]?.[1] ?? '';

const OPENS_THE_CAR = /unlock|frunk|trunk|open_tonneau|vent|remote_start|homelink/;

/** What to ask before sending a command, if it needs a second thought. */
export function questionFor(command: { name: string; destructive?: boolean }, car: string): string | null {
  const asked = command.name === 'unlock' ? `Unlock ${car}?` : `${commandTitle(command.name)}, on ${car}?`;
  if (command.destructive) return `${asked} This cannot be undone.`;
  return OPENS_THE_CAR.test(command.name) ? `${asked} Anyone nearby may be able to get in.` : null;
}

const REFUSALS: Record<string, string> = {
  disconnected: 'The cable is not plugged in.',
  no_power: 'The charger gives no power.',
  'cable connected': 'The cable is still plugged in.',
  'not allowed': 'The car does not allow that right now.',
  not_supported: 'This car cannot do that.',
  user_present: 'Somebody is in the car.',
  could_not_wake_buses: 'The car did not wake in time.',
  'no reason given': 'The car refused, and gave no reason.',
};

const RECONNECT = 'Connect the Tesla account again, under Set-up.';
const UNCLEAR = 'No clear answer came, so it may have happened all the same.';

const FAILURES: Record<string, string> = {
  COMMAND_OUTCOME_UNKNOWN: UNCLEAR,
  TIMEOUT: UNCLEAR,
  NETWORK_ERROR: 'Voltrail could not be reached.',
  COMMAND_IN_PROGRESS: 'It is still on its way to the car.',
  COMMAND_NOT_IN_FIRMWARE: "The car's software is too old for that.",
  SIGNED_COMMANDS_REQUIRED: 'The car takes commands only with a key. Make one under Set-up.',
  VEHICLE_KEY_NOT_PAIRED: "The car does not know Voltrail's key yet. Pair it under Set-up.",
  VEHICLE_ASLEEP: 'The car did not wake. It may have no reception.',
  VEHICLE_BUSY: 'The car was busy with earlier commands.',
  VENDOR_NOT_CONFIGURED: 'Voltrail is not connected to Tesla yet. Start under Set-up.',
  VENDOR_NOT_LINKED: 'No Tesla account is connected. Connect one under Set-up.',
  VENDOR_LINK_EXPIRED: RECONNECT,
  VENDOR_MISSING_SCOPES: `Tesla has not been told to allow that. ${RECONNECT}`,
  VENDOR_API_RATE_LIMITED: 'Tesla asks for a pause. Try again in a moment.',
  VENDOR_UNREACHABLE: 'Tesla could not be reached.',
  VENDOR_TIMEOUT: 'Tesla did not answer in time.',
  VENDOR_ERROR: 'Something went wrong at Tesla.',
};

/** Why a command failed, from the error that the API gave or stored. */
export function failureInWords(code: string | null | undefined, message: string): string {
  const reason = /^The car refused \w+: (.*)\.$/s.exec(message)?.[1];
  if (reason) return REFUSALS[reason] ?? `The car refused: ${reason.replaceAll('_', ' ')}.`;
  return FAILURES[code ?? ''] ?? message;
}

const STATUSES: Record<string, string> = {
  pending: 'Under way',
  succeeded: 'Done',
  already_done: 'Was already so',
  unknown: 'Not confirmed',
};

export function statusInWords(status: string): string {
  return STATUSES[status] ?? status.charAt(0).toUpperCase() + status.slice(1).replaceAll('_', ' ');
}
