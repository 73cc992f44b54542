using System;
using System.IO;
using Crumple.Wire;
using UnityEngine;

namespace Crumple
{
    /// <summary>Runs a Crumple project for as long as it is enabled. Add a <see cref="CrumpleStage"/> to draw it.</summary>
    public sealed class CrumpleWorld : MonoBehaviour
    {
        [Tooltip("A project's folder under StreamingAssets, or a template's name. Empty plays the delivered project.")]
        public string Project = "";
        [Tooltip("The world moves one tick in each FixedUpdate, whose rate is set to the world's.")]
        public bool Lockstep;
        [Tooltip("Unity keeps the bodies. It implies Lockstep.")]
        public bool HostPhysics;
        [Tooltip("Takes a vehicle, or a person on foot, for CrumpleControls.")]
        public bool Seat = true;
        public string DriverName = "";
        [Tooltip("The events to subscribe to. * stands for all.")]
        public string[] Topics = { "vehicle.damaged", "vehicle.fault", "vehicle.destroyed" };
        [Tooltip("The box and mesh colliders under it are sent to each fresh world.")]
        public Transform Level;

        Session session;
        Step next = new();

        /// <summary>With true for a new world, which has nothing that was spawned before.</summary>
        public event Action<bool> Connected;
        public event Action<CrumpleException> Disconnected;
        /// <summary>The server will not be tried again.</summary>
        public event Action<CrumpleException> Failed;
        /// <summary>The topic, and the event's fields, in Crumple's axes.</summary>
        public event Action<string, Json> EventReceived;
        public event Action<SceneInfo> SceneChanged;
        public event Action<Frame> FrameReceived;
        /// <summary>Before each step in lockstep, to add to it.</summary>
        public event Action<Step> Stepping;
        public event Action<Stepped> Stepped;

        /// <summary>For spawning and calling services. Null while there is no connection.</summary>
        public CrumpleClient Client => session?.Client is { Failure: null } client ? client : null;

        /// <summary>It holds until it is changed. A channel that is left out keeps its value.</summary>
        public void Drive(DriveCommand command)
        {
            if (Client != null) next.Commands.Add(command);
        }

        void OnEnable()
        {
            try
            {
                session = new Session(Options(), new ClientOptions { Seat = Seat, Name = DriverName });
            }
            catch (CrumpleException error)
            {
                Fail(error);
                return;
            }
            session.Connected += Join;
            session.Disconnected += error => Disconnected?.Invoke(error);
            session.Failed += Fail;
        }

        void OnDisable()
        {
            session?.Dispose();
            session = null;
        }

        void Update() => session?.Update();

        void FixedUpdate()
        {
            var ticking = Lockstep || HostPhysics;
            if (Client == null || (!ticking && next.Commands.Count == 0)) return;
            var step = next;
            next = new Step();
            (step.Ticks, step.Frame) = (ticking ? 1 : 0, ticking);
            if (ticking) Stepping?.Invoke(step);
            try
            {
                var answer = Client.Step(step);
                if (ticking) Stepped?.Invoke(answer);
            }
            catch (CrumpleException) when (Client == null)
            {
                // The next Update reports the loss, and connects again.
            }
        }

        ServerOptions Options()
        {
            var options = ServerOptions.Load(Path.Combine(Application.streamingAssetsPath, "Crumple", "server.json"));
            (options.Lockstep, options.HostPhysics) = (Lockstep, HostPhysics);
            if (Project == "") return options;
            var folder = Path.Combine(Application.streamingAssetsPath, Project);
            options.Project = Directory.Exists(folder) ? folder : Project;
            return options;
        }

        void Join(CrumpleClient client, bool fresh)
        {
            next = new Step();
            client.SceneChanged += scene => SceneChanged?.Invoke(scene);
            client.FrameReceived += frame => FrameReceived?.Invoke(frame);
            client.EventReceived += fields => EventReceived?.Invoke(fields["topic"].AsString(), fields);
            client.MessageReceived += message =>
            {
                if (message is Problem problem) Debug.LogWarning($"Crumple: {problem.Message}", this);
            };
            client.Subscribe(Topics);
            if (Lockstep || HostPhysics) Time.fixedDeltaTime = 1f / client.Scene.Hz;
            if (fresh && Level != null) client.SetGeometry(CrumpleGeometry.Of(Level));
            Connected?.Invoke(fresh);
        }

        void Fail(CrumpleException error)
        {
            if (Failed == null) Debug.LogError($"Crumple: {error.Message}", this);
            else Failed(error);
        }
    }
}
