export interface Model {
  carType: string;
  trim: string;
  color: string;
  wheels: string;
  capacityKwh: number;
  ratedKwhPerMile: number;
  massKg: number;
  /** Drag coefficient times frontal area, in m². */
  dragArea: number;
  peakDcKw: number;
}

// biome-ignore format: a table
export const MODELS = {
  model3: { carType: 'Model3', trim: '74d', color: 'DeepBlue', wheels: 'Pinwheel18', capacityKwh: 78, ratedKwhPerMile: 0.225, massKg: 1930, dragArea: 0.52, peakDcKw: 250 },
  modely: { carType: 'ModelY', trim: '74d', color: 'PearlWhite', wheels: 'Apollo19', capacityKwh: 78, ratedKwhPerMile: 0.243, massKg: 2080, dragArea: 0.6, peakDcKw: 250 },
  models: { carType: 'ModelS', trim: '100d', color: 'RedMulticoat', wheels: 'Tempest19', capacityKwh: 97, ratedKwhPerMile: 0.25, massKg: 2170, dragArea: 0.55, peakDcKw: 220 },
} satisfies Record<string, Model>;

export type ModelName = keyof typeof MODELS;
