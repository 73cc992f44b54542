#pragma once

#include "CrumpleClient/Model.h"
#include "CrumpleClient/Session.h"

namespace Crumple
{
/** Reads each model once, from the delivered folder or the server. It must outlast the session's requests. */
class CRUMPLE_API FModelCache
{
public:
	/** `Model` is null if there is a problem. Otherwise it lasts as long as the cache. */
	using FOnModel = std::function<void(const FModelData* Model, const std::string& Problem)>;

	explicit FModelCache(ISystem& InSystem = NativeSystem()) : System(InSystem) {}

	/** `Then` runs once: at once, or in the session's `Poll` if the server is asked. A failure is not remembered. */
	void Get(FSession& Session, const std::string& Name, FOnModel Then);

	std::string Folder;

private:
	void Finish(const std::string& Name, std::string_view Bytes, std::string Problem);

	ISystem& System;
	TByName<FModelData> Models;
	TByName<std::vector<FOnModel>> Waiting;
};
}
