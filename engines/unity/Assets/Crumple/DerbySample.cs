using Crumple.Wire;
using UnityEngine;

namespace Crumple.Samples
{
    /// <summary>Plays the delivered project. Crumple simulates, and Unity draws.</summary>
    public sealed class DerbySample : MonoBehaviour
    {
        CrumpleWorld world;
        CrumpleStage stage;
        string status = "Starting the server. A first start takes a minute.";

        void Start()
        {
            (world, stage, _) = SampleStage.Build();
            world.gameObject.AddComponent<CrumpleControls>();
            world.Connected += _ => status = "Drive with W, A, S and D. Space is the handbrake, and Shift boosts.";
            world.Failed += error => status = error.Message;
            world.EventReceived += (topic, fields) =>
            {
                if (topic == "vehicle.destroyed" && stage.Vehicles.TryGetValue(fields["entity"].AsString(), out var vehicle))
                    status = $"{vehicle.Actor.Name} is wrecked.";
            };
            world.gameObject.SetActive(true);
        }

        void OnGUI()
        {
            var car = stage != null && stage.Subject != null ? stage.Subject.GetComponent<CrumpleVehicle>() : null;
            SampleStage.Say(car == null ? status : $"{car.Velocity.magnitude * 3.6f:0} km/h    Health {car.Condition?.Health:0}\n{status}");
            if (world != null && world.Client != null && GUI.Button(new Rect(20, Screen.height - 60, 120, 40), "Restart"))
                world.Client.Send(new Restart());
        }
    }
}
