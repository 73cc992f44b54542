using System;
using System.Collections.Generic;
using Crumple.Wire;

namespace Crumple
{
    /// <summary>Turns frames that come unevenly into even movement, by drawing a little behind the newest.</summary>
    public sealed class Playhead
    {
        const double CatchUpPerSecond = 4, MaxLagSeconds = 0.25;

        readonly Queue<Frame> waiting = new();
        long newest;
        double tick;

        public double DelayTicks = 4;
        public Frame Before { get; private set; }
        public Frame After { get; private set; }
        /// <summary>How far it is from <see cref="Before"/> to <see cref="After"/>, from 0 to 1.</summary>
        public double Blend => After.Tick > Before.Tick ? Math.Clamp((tick - Before.Tick) / (After.Tick - Before.Tick), 0, 1) : 1;

        /// <summary>Once for every frame, in order, as it becomes <see cref="After"/>.</summary>
        public event Action<Frame> Reached;

        public void Add(Frame frame)
        {
            if (After != null && frame.Tick >= newest) waiting.Enqueue(frame);
            else
            {
                Flush();
                tick = frame.Tick;
                Before = After = frame;
                Reached?.Invoke(frame);
            }
            newest = frame.Tick;
        }

        /// <summary>Skips to the newest frame, as before a change of scene.</summary>
        public void Flush()
        {
            while (waiting.Count > 0) Next();
        }

        public void Advance(double seconds, double hz)
        {
            if (After == null) return;
            tick += seconds * hz;
            tick += (newest - DelayTicks - tick) * Math.Min(1, CatchUpPerSecond * seconds);
            tick = Math.Clamp(tick, newest - DelayTicks - MaxLagSeconds * hz, newest);
            while (waiting.Count > 0 && tick >= After.Tick) Next();
        }

        void Next()
        {
            (Before, After) = (After, waiting.Dequeue());
            Reached?.Invoke(After);
        }
    }
}
