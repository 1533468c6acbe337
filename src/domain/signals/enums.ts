/** The stored spellings, then the other spellings that polls and older firmware use for them. */
export type EnumRow = readonly [values: string, aliases?: Readonly<Record<string, string>>];

/** Keyed by the prefix that the vendor puts before each value. The alias `nonZero` takes any other integer. */
export const ENUMS = {
  BMSState: ['Standby Drive Support Charge FEIM ClearFault Fault Weld Test'],
  BuckleStatus: ['Unlatched Latched Faulted', { false: 'Unlatched', true: 'Latched' }],
  CabinOverheatProtectionModeState: ['Off On FanOnly'],
  CableType: ['IEC SAE GB_AC GB_DC'],
  CarType: [
    'ModelS ModelX Model3 ModelY SemiTruck Cybertruck',
    { models2: 'ModelS', lychee: 'ModelS', tamarind: 'ModelX' },
  ],
  ChargePort: ['US EU GB CCS'],
  ChargePortLatch: ['Disengaged Engaged Blocking'],
  ChargeState: ['Idle Startup Enable Shutdown ClearFaults QualifyLineConfig SystemConfig WaitForLineVoltage'],
  ChargeUnit: ['Distance Percent', { 'mi/hr': 'Distance', 'km/hr': 'Distance', kW: 'Percent' }],
  ClimateKeeperModeState: ['Off On Dog Party', { camp: 'Party' }],
  ClimateOverheatProtectionTempLimit: ['High Medium Low'],
  Connectivity: ['online offline asleep', { CONNECTED: 'online', DISCONNECTED: 'offline' }],
  DefrostModeState: ['Off Normal Max AutoDefog', { 0: 'Off', 1: 'Normal', 2: 'Max' }],
  DetailedChargeState: ['Disconnected NoPower Starting Charging Complete Stopped'],
  DisplayState: ['Off Dim Accessory On Driving Charging Lock Sentry Dog Entertainment', { 0: 'Off' }],
  DistanceUnit: ['Miles Kilometers', { 'mi/hr': 'Miles', 'km/hr': 'Kilometers' }],
  DriveInverterState: ['Unavailable Standby Fault Abort Enable'],
  FastCharger: ['Supercharger CHAdeMO GB ACSingleWireCAN Combo MCSingleWireCAN Other'],
  FollowDistance: ['1 2 3 4 5 6 7'],
  ForwardCollisionSensitivity: ['Off Late Average Early'],
  GuestModeMobileAccess: [
    `Init NotAuthenticated Authenticated AbortedDriving AbortedUsingRemoteStart AbortedUsingBLEKeys
    AbortedValetMode AbortedGuestModeOff AbortedDriveAuthTimeExceeded AbortedNoDataReceived
    RequestingFromMothership RequestingFromAuthD AbortedFetchFailed AbortedBadDataReceived ShowingQRCode
    SwipedAway DismissedQRCodeExpired SucceededPairedNewBLEKey`,
  ],
  HvacAutoModeState: ['On Override'],
  HvacPowerState: ['Off On Precondition OverheatProtect', { false: 'Off', true: 'On' }],
  HvilStatus: ['Fault OK'],
  LaneAssistLevel: ['None Warning Assist'],
  MediaStatus: ['Stopped Playing Paused'],
  PowershareState: ['Inactive Handshaking Init Enabled EnabledReconnectingSoon Stopped'],
  PowershareStopReasonStatus: ['None SOCTooLow Retry Fault User Reconnecting Authentication'],
  PowershareTypeStatus: ['None Load Home'],
  PressureUnit: ['Psi Bar'],
  ScheduledChargingMode: ['Off StartAt DepartBy'],
  SeatFoldPosition: ['Faulted NotConfigured Folded Unfolded'],
  SentryModeState: ['Off Idle Armed Aware Panic Quiet', { false: 'Off', true: 'Armed' }],
  ShiftState: ['P R N D'],
  SpeedAssistLevel: ['None Display Chime'],
  SunroofInstalledState: ['NotInstalled Gen1Installed Gen2Installed', { 0: 'NotInstalled' }],
  TemperatureUnit: ['Fahrenheit Celsius', { F: 'Fahrenheit', C: 'Celsius' }],
  TonneauPositionState: ['Closed PartiallyOpen FullyOpen'],
  TonneauTentModeState: ['Inactive Moving Failed Active'],
  TractorAirStatus: [
    'NotAvailable Error Charged BuildingPressureIntermediate ExhaustingPressureIntermediate Exhausted',
  ],
  TrailerAirStatus: [
    'BobtailMode Charged BuildingPressureIntermediate ExhaustingPressureIntermediate Exhausted',
  ],
  TurnSignalState: ['Off Left Right Both'],
  WindowState: ['Closed PartiallyOpen Opened', { 0: 'Closed', nonZero: 'Opened' }],
} satisfies Record<string, EnumRow>;

export type EnumName = keyof typeof ENUMS;
