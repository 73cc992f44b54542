// All that the client needs of the operating system.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "CrumpleClient/Export.h"

namespace Crumple
{
/** A TCP connection to this machine. Destroying it closes it. */
class IConnection
{
public:
	virtual ~IConnection() = default;
	/** Each of these never waits, and gives the bytes moved, which may be 0, or -1 once the connection has ended. */
	virtual int Send(std::string_view Bytes) = 0;
	virtual int Receive(char* Buffer, int Capacity) = 0;
	/** Returns as soon as there is something to receive. */
	virtual void Wait(double Seconds) = 0;
};

/** Destroying it kills the process. */
class IChild
{
public:
	virtual ~IChild() = default;
	virtual bool HasExited(int& ExitCode) = 0;
};

class ISystem
{
public:
	virtual ~ISystem() = default;
	/** Null if nothing listens on that port of 127.0.0.1. */
	virtual std::unique_ptr<IConnection> Connect(int Port) = 0;
	/** Null if it cannot be run. No shell reads the words. */
	virtual std::unique_ptr<IChild> Launch(const std::vector<std::string>& Words) = 0;
	virtual int OwnProcessId() = 0;
	/** A path that only this user can read, where there is no file yet. Empty if there is none to be had. */
	virtual std::string NewScratchPath() = 0;
	/** Makes an empty file beside a scratch path that has been discarded. */
	virtual bool TouchScratch(const std::string& Path) = 0;
	virtual void Pause(int Milliseconds) = 0;
	virtual void DiscardScratch(const std::string& Path) = 0;
	virtual bool Load(const std::string& Path, std::string& Contents) = 0;
};

/** One command line, quoted so that a Windows program reads back the same words. */
CRUMPLE_API std::string WindowsArguments(const std::vector<std::string>& Words);

/** POSIX calls on Linux and macOS. On Windows the plug-in defines it with Unreal's sockets and processes. */
CRUMPLE_API ISystem& NativeSystem();
}
