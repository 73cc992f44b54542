// The Web Audio mixer: master output, oscillators and noise sources.

const MASTER_GAIN = 0.55;
const NOISE_S = 2;
const GLIDE_S = 0.04;
const SILENT = 0.0001;

/** A sound that starts at once and dies away, while its pitch slides from one frequency to another. */
export interface SynthNote {
  /** A tone's wave, or the filter that noise goes through. */
  shape: OscillatorType | BiquadFilterType;
  hz: [from: number, to: number];
  seconds: number;
  gain: number;
  delay?: number;
}

const WAVES = ["sine", "square", "sawtooth", "triangle"];

export class Mixer {
  readonly context = new AudioContext();
  readonly output = new GainNode(this.context, { gain: MASTER_GAIN });
  private readonly noiseBuffer = this.context.createBuffer(
    1,
    NOISE_S * this.context.sampleRate,
    this.context.sampleRate,
  );

  constructor() {
    this.noiseBuffer.copyToChannel(
      Float32Array.from({ length: this.noiseBuffer.length }, () => Math.random() * 2 - 1),
      0,
    );
    this.output.connect(new DynamicsCompressorNode(this.context)).connect(this.context.destination);
  }

  noise(): AudioBufferSourceNode {
    const source = new AudioBufferSourceNode(this.context, { buffer: this.noiseBuffer, loop: true });
    source.start(0, Math.random() * NOISE_S);
    return source;
  }

  tone(type: OscillatorType, frequency: number): OscillatorNode {
    const source = new OscillatorNode(this.context, { type, frequency });
    source.start();
    return source;
  }

  /** Looping filtered noise. Returns its gain, which starts at 0. */
  noiseLoop(type: BiquadFilterType, frequency: number, Q: number): AudioParam {
    const volume = new GainNode(this.context, { gain: 0 });
    const filter = new BiquadFilterNode(this.context, { type, frequency, Q });
    this.noise().connect(filter).connect(volume).connect(this.output);
    return volume.gain;
  }

  /** Moves a parameter without a click. */
  glide(parameter: AudioParam, value: number): void {
    parameter.setTargetAtTime(value, this.context.currentTime, GLIDE_S);
  }

  play({ shape, hz, seconds, gain, delay = 0 }: SynthNote, loudness = 1, pan = 0): void {
    const start = this.context.currentTime + delay;
    const end = start + seconds;
    const source = WAVES.includes(shape) ? this.tone(shape as OscillatorType, hz[0]) : this.noise();
    const pitched =
      source instanceof OscillatorNode
        ? source
        : source.connect(new BiquadFilterNode(this.context, { type: shape as BiquadFilterType }));
    const { frequency } = pitched as OscillatorNode | BiquadFilterNode;
    frequency.setValueAtTime(hz[0], start).exponentialRampToValueAtTime(hz[1], end);
    const volume = new GainNode(this.context, { gain: 0 });
    volume.gain
      .setValueAtTime(Math.max(SILENT, gain * loudness), start)
      .exponentialRampToValueAtTime(SILENT, end);
    const panner = new StereoPannerNode(this.context, { pan });
    pitched.connect(volume).connect(panner).connect(this.output);
    source.onended = () => panner.disconnect();
    source.stop(end);
  }
}
