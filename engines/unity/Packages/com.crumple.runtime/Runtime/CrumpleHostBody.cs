using System;
using System.Collections.Generic;
using Crumple.Wire;
using UnityEngine;

namespace Crumple
{
    /// <summary>Makes a Rigidbody an entity of a world with host physics. Its origin must be on the ground under its middle.</summary>
    [RequireComponent(typeof(Rigidbody))]
    public class CrumpleHostBody : MonoBehaviour
    {
        public CrumpleWorld World;
        [Tooltip("A kind or an archetype. Empty is a car for a CrumpleHostVehicle, and otherwise a prop.")]
        public string Kind = "";
        [Tooltip("Of its collision box.")]
        public Vector3 Size = new(1.8f, 1.2f, 4.2f);

        readonly List<HostContact> contacts = new();

        /// <summary>Null until it has been spawned.</summary>
        public string Entity { get; private set; }
        /// <summary>The rules despawned it. The GameObject is left for the game to destroy.</summary>
        public event Action Removed;

        protected Rigidbody Body { get; private set; }
        protected virtual string UsualKind => "prop";

#if UNITY_6000_0_OR_NEWER
        protected Vector3 Velocity { get => Body.linearVelocity; set => Body.linearVelocity = value; }
#else
        protected Vector3 Velocity { get => Body.velocity; set => Body.velocity = value; }
#endif

        protected virtual void Start()
        {
            Body = GetComponent<Rigidbody>();
            if (World == null || !World.HostPhysics) throw new InvalidOperationException($"{name} needs a CrumpleWorld that has HostPhysics.");
            World.Connected += Join;
            World.Stepping += Report;
            World.Stepped += ApplyStep;
            if (World.Client != null) Join(true);
        }

        protected virtual void OnDestroy()
        {
            if (World == null) return;
            World.Connected -= Join;
            World.Stepping -= Report;
            World.Stepped -= ApplyStep;
            if (Entity != null) World.Client?.Despawn(Entity);
        }

        protected virtual HostBody Motion() => new()
        {
            Entity = Entity,
            Position = Body.position.ToCrumple(),
            Rotation = Body.rotation.ToCrumple(),
            Velocity = Velocity.ToCrumple(),
            AngularVelocity = Body.angularVelocity.SpinToCrumple(),
        };

        protected virtual void Follow(Advice advice)
        {
            foreach (var jump in advice.Teleports.FindAll(one => one.Entity == Entity))
            {
                (Body.position, Body.rotation) = (jump.Position.ToUnity(), jump.Rotation.ToUnity());
                (Velocity, Body.angularVelocity) = (jump.Velocity.ToUnity(), jump.AngularVelocity.SpinToUnity());
            }
            foreach (var push in advice.Impulses.FindAll(one => one.Entity == Entity))
            {
                Velocity += push.Velocity.ToUnity();
                Body.angularVelocity += push.AngularVelocity.SpinToUnity();
            }
            if (!advice.Removed.Contains(Entity)) return;
            Entity = null;
            Removed?.Invoke();
        }

        void OnCollisionEnter(Collision collision) => OnCollisionStay(collision);

        void OnCollisionStay(Collision collision)
        {
            if (Entity == null || World.Client == null) return;
            var other = collision.rigidbody != null && collision.rigidbody.TryGetComponent<CrumpleHostBody>(out var body) ? body.Entity : null;
            for (var index = 0; index < collision.contactCount; index++)
            {
                var contact = collision.GetContact(index);
                contacts.Add(new HostContact
                {
                    Entity = Entity,
                    Other = other,
                    Point = contact.point.ToCrumple(),
                    Normal = contact.normal.ToCrumple(),
                    Impulse = collision.impulse.magnitude / collision.contactCount,
                });
            }
        }

        void Join(bool fresh)
        {
            contacts.Clear();
            if (Entity != null && !fresh) return;
            Entity = null;
            var options = transform.Placement();
            (options["velocity"], options["mass"], options["size"]) = (Velocity.ToCrumple(), (double)Body.mass, Size.FromSize());
            Entity = World.Client.Spawn(Kind == "" ? UsualKind : Kind, options);
        }

        void Report(Step step)
        {
            if (Entity != null)
            {
                step.Bodies.Add(Motion());
                step.Contacts.AddRange(contacts);
            }
            contacts.Clear();
        }

        void ApplyStep(Stepped answer)
        {
            if (Entity != null && answer.Advice != null) Follow(answer.Advice);
        }
    }
}
