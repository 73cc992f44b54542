#include "CrumpleClient/Mesh.h"

#include <cmath>

namespace Crumple
{
FTriple FaceNormal(const FTriple& First, const FTriple& Second, const FTriple& Third)
{
	return Normalised(Cross(Subtract(Third, First), Subtract(Second, First)));
}

/** A fan, given in Crumple's axes and anticlockwise. The mirror between the axes makes it clockwise. */
static void AddFace(FMeshSection& Section, std::initializer_list<FTriple> Face)
{
	for (const FTriple* Next = Face.begin() + 2; Next < Face.end(); ++Next)
	{
		const FTriple Corners[] = {ToUnreal::Position(*Face.begin()), ToUnreal::Position(Next[-1]), ToUnreal::Position(*Next)};
		const FTriple Normal = FaceNormal(Corners[0], Corners[1], Corners[2]);
		if (Normal == FTriple{}) continue;
		for (const FTriple& Corner : Corners)
		{
			Section.Indices.push_back(static_cast<std::uint32_t>(Section.Vertices.size()));
			Section.Vertices.push_back(Corner);
			Section.Normals.push_back(Normal);
		}
	}
}

FMeshSection SolidMesh(const FTriple& SizeInMetres, bool bRamp)
{
	const double Side = SizeInMetres[0] / 2, End = SizeInMetres[2] / 2, Front = SizeInMetres[1], Back = bRamp ? 0 : Front;
	const FTriple Low[] = {{-Side, 0, -End}, {-Side, 0, End}, {Side, 0, End}, {Side, 0, -End}};
	const FTriple High[] = {{-Side, Back, -End}, {-Side, Front, End}, {Side, Front, End}, {Side, Back, -End}};
	FMeshSection Section;
	AddFace(Section, {High[0], High[1], High[2], High[3]});
	AddFace(Section, {Low[3], Low[2], Low[1], Low[0]});
	for (int Edge = 0; Edge < 4; ++Edge) AddFace(Section, {Low[Edge], Low[(Edge + 1) % 4], High[(Edge + 1) % 4], High[Edge]});
	return Section;
}

FMeshSection GroundMesh(const FTerrain& Terrain)
{
	constexpr double EndlessMetres = 1000, FullTurn = 6.283185307179586;
	constexpr int Sectors = 96;
	const auto Place = [&Terrain](double X, double Z, double Rise)
	{
		const double WorldX = Terrain.Center[0] + X, WorldZ = Terrain.Center[1] + Z;
		return FTriple{WorldX, Terrain.Heights.empty() ? Terrain.Height + Terrain.Slope[0] * WorldX + Terrain.Slope[1] * WorldZ : Rise, WorldZ};
	};
	const auto Rim = [&](int Sector)
	{
		const double Radius = Terrain.Radius.value_or(EndlessMetres), Angle = FullTurn * Sector / Sectors;
		return Place(Radius * std::sin(Angle), Radius * std::cos(Angle), 0);
	};
	const auto& Rows = Terrain.Heights;
	const auto Sample = [&](std::size_t Row, std::size_t Column)
	{
		const auto FromMiddle = [&](std::size_t At, std::size_t Count) { return (static_cast<double>(At) - static_cast<double>(Count - 1) / 2) * Terrain.Cell; };
		return Place(FromMiddle(Column, Rows[Row].size()), FromMiddle(Row, Rows.size()), Rows[Row][Column]);
	};
	FMeshSection Section;
	Section.Material = Terrain.Material;
	for (int Sector = 0; Rows.empty() && Sector < Sectors; ++Sector) AddFace(Section, {Place(0, 0, 0), Rim(Sector), Rim(Sector + 1)});
	for (std::size_t Row = 1; Row < Rows.size(); ++Row)
	{
		for (std::size_t Column = 1; Column < Rows[Row].size() && Column < Rows[Row - 1].size(); ++Column)
		{
			AddFace(Section, {Sample(Row, Column - 1), Sample(Row, Column), Sample(Row - 1, Column), Sample(Row - 1, Column - 1)});
		}
	}
	return Section;
}
}
