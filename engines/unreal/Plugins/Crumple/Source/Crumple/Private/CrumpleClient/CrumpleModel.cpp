#include "CrumpleClient/Model.h"

namespace Crumple
{
FModelData BoxModel(const FTriple& SizeInMetres)
{
	FModelData Model;
	Model.Size = ToUnreal::Size(SizeInMetres);
	Model.Nodes.emplace_back().Sections = {SolidMesh(SizeInMetres, false)};
	Model.Nodes[0].Sections[0].Material = "paint";
	return Model;
}

FTriple BodyScale(const FModelData& Model, const FActor& Actor)
{
	const FTriple Wanted = ToUnreal::Size(Actor.Size);
	const double Along = Wanted[0] / Model.Size[0], Across = Model.bKeepShape ? Along : Wanted[1] / Model.Size[1];
	return {Along, Across, Across};
}

std::vector<FWheelMount> WheelMounts(const FModelData& Model, const FActor& Actor)
{
	std::vector<FWheelMount> Imported, Usual;
	for (std::size_t Index = 0; Index < Actor.Wheels.size(); ++Index)
	{
		const FWheelPlace& Place = Actor.Wheels[Index];
		const double Radius = Place.Radius * CentimetresPerMetre;
		Usual.push_back({WheelNode(Place), Index, ToUnreal::Position(Place.At), Radius, Model.WheelRadius > 0 ? Radius / Model.WheelRadius : 1, Place.bSteers});
		for (const FModelNode& Node : Model.Nodes)
		{
			if ("Wheel_" + Node.Follows != WheelNode(Place)) continue;
			const FTriple Scale = BodyScale(Model, Actor);
			FTriple Hub = Subtract(Node.Offset, Model.Origin);
			for (int Above = Node.Parent; Above >= 0; Above = Model.Nodes[Above].Parent) Hub = Add(Hub, Model.Nodes[Above].Offset);
			Imported.push_back({Node.Name, Index, {Hub[0] * Scale[0], Hub[1] * Scale[1], Hub[2] * Scale[2]}, Node.WheelRadius * Scale[2], Scale[2], Node.bSteers});
		}
	}
	return Imported.empty() ? Usual : Imported;
}

std::string WheelNode(const FWheelPlace& Wheel) { return std::string("Wheel_") + (Wheel.bSteers ? 'F' : 'R') + (Wheel.At[0] > 0 ? 'L' : 'R'); }
}
