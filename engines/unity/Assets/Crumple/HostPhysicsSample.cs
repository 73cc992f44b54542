using System.Linq;
using Crumple.Wire;
using UnityEngine;

namespace Crumple.Samples
{
    /// <summary>Unity's own cars, on WheelColliders, with Crumple's damage.</summary>
    public sealed class HostPhysicsSample : MonoBehaviour
    {
        static readonly Vector3[] Hubs = { new(-0.8f, 0.45f, 1.3f), new(0.8f, 0.45f, 1.3f), new(-0.8f, 0.45f, -1.3f), new(0.8f, 0.45f, -1.3f) };

        CrumpleHostVehicle player;
        string status = "Starting the server. A first start takes a minute.";

        void Start()
        {
            var (world, stage, chase) = SampleStage.Build();
            (world.Project, world.HostPhysics, world.Seat, stage.DrawsLevel) = ("CrumpleSamples/host", true, false, false);
            world.Failed += error => status = error.Message;
            Block(new Vector3(0, -0.5f, 0), new Vector3(300, 1, 300));
            Block(new Vector3(0, 1, 70), new Vector3(40, 2, 2));
            player = Car(world, Vector3.zero, 0);
            player.Advised += Describe;
            foreach (var side in new[] { -1, 1 }) Car(world, new Vector3(6 * side, 0, 35), 90);
            chase.Target = player.transform;
            world.gameObject.SetActive(true);
        }

        void FixedUpdate() => player.Drive(CrumpleKeys.Forward, CrumpleKeys.Right, CrumpleKeys.Handbrake, CrumpleKeys.Boost);

        void OnGUI() => SampleStage.Say(status);

        void Describe(VehicleAdvice advice) => status = $"Health {advice.Health:0}    Power {advice.Power:P0}    Steering {advice.Steering:P0}";

        static void Block(Vector3 middle, Vector3 size) =>
            CrumpleModels.Shape(PrimitiveType.Cube, null, middle, size, Color.grey).gameObject.AddComponent<BoxCollider>();

        static CrumpleHostVehicle Car(CrumpleWorld world, Vector3 at, float degrees)
        {
            var car = new GameObject("Car");
            car.transform.SetPositionAndRotation(at, Quaternion.Euler(0, degrees, 0));
            var box = car.AddComponent<BoxCollider>();
            (box.center, box.size) = (new Vector3(0, 0.8f, 0), new Vector3(1.8f, 1.1f, 4.2f));
            var body = car.AddComponent<Rigidbody>();
            (body.mass, body.centerOfMass, body.interpolation) = (1400, new Vector3(0, 0.35f, 0), RigidbodyInterpolation.Interpolate);
            var vehicle = car.AddComponent<CrumpleHostVehicle>();
            vehicle.World = world;
            vehicle.Wheels = Hubs.Select(hub =>
            {
                var wheel = CrumpleModels.Child(car.transform, "Wheel").gameObject.AddComponent<WheelCollider>();
                (wheel.transform.localPosition, wheel.radius, wheel.suspensionDistance) = (hub, 0.33f, 0.24f);
                return wheel;
            }).ToArray();
            return vehicle;
        }
    }
}
