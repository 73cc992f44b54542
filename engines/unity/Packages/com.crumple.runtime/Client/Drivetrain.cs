using System;
using Crumple.Wire;

namespace Crumple
{
    /// <summary>With host physics, turns a vehicle's advice into what each of its wheels should do.</summary>
    [Serializable]
    public sealed class Drivetrain
    {
        /// <summary>Faster than this, in m/s, a throttle against the motion is a brake.</summary>
        const double Rolling = 0.5;

        /// <summary>Newtons in all, when undamaged.</summary>
        public float EngineForce = 9000, BrakeForce = 12000;
        /// <summary>In m/s.</summary>
        public float TopSpeed = 36;
        public float LockDegrees = 29, DegreesPerSecond = 140;
        /// <summary>Multiplies the engine's force and the top speed.</summary>
        public float BoostFactor = 1.5f;
        public bool DrivesFront = true, DrivesRear = true;

        double steerDegrees;

        /// <summary>Newtons at the tread, and Unity's degrees to the right.</summary>
        public struct Effort
        {
            public double Push, Resistance, SteerDegrees;
        }

        /// <summary>For front left, front right, rear left and rear right. The speed is forward, and the weight in newtons.</summary>
        public Effort[] Share(VehicleAdvice advice, double speed, double weight, double seconds)
        {
            var boost = advice.Boost ? BoostFactor : 1;
            var against = advice.Throttle * speed < 0 && Math.Abs(speed) > Rolling;
            var pedal = Math.Max(advice.Brake, against ? Math.Abs(advice.Throttle) : 0);
            var coasting = against || Math.Abs(speed) > TopSpeed * advice.TopSpeed * boost;
            var push = coasting ? 0 : advice.Throttle * advice.Power * EngineForce * boost;
            var turn = DegreesPerSecond * seconds;
            steerDegrees += Math.Clamp(advice.Steer * advice.Steering * LockDegrees - steerDegrees, -turn, turn);

            var efforts = new Effort[advice.Wheels.Count];
            for (var corner = 0; corner < efforts.Length; corner++)
            {
                var (wheel, front) = (advice.Wheels[corner], corner < 2);
                var held = advice.Handbrake && !front ? 1 : pedal;
                efforts[corner] = new Effort
                {
                    Push = (front ? DrivesFront : DrivesRear) ? push / (DrivesFront && DrivesRear ? 4 : 2) : 0,
                    Resistance = (held * wheel.Brake * BrakeForce + wheel.Drag * weight) / efforts.Length,
                    SteerDegrees = Axes.Degrees(wheel.Pull) + (front ? steerDegrees : 0),
                };
            }
            return efforts;
        }
    }
}
